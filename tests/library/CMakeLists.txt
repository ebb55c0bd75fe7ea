find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

# It is a host like any other: it links the shared libraries, and is not set up as the program is. The helpers in
# support/ find what they need of core/ in those libraries.
raykiln_tests(library AS_HOST raykiln::gl raykiln::render raykiln::pocl_workaround fmt::fmt glfw
              OpenGL::OpenGL OpenGL::EGL ${CMAKE_DL_LIBS})
target_include_directories(test-library PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(test-library PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
