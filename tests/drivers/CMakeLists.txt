add_library(faulty-opencl MODULE faulty_opencl.cpp)
set_target_properties(faulty-opencl PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(faulty-opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(faulty-opencl PRIVATE ${CMAKE_DL_LIBS})
