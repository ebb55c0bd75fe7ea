add_executable(stand-in-ffmpeg stand_in_ffmpeg.cpp)

if(NOT WIN32)
  add_library(faulty-opencl MODULE faulty_opencl.cpp)
  set_target_properties(faulty-opencl PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_definitions(faulty-opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(faulty-opencl PRIVATE ${CMAKE_DL_LIBS})
  return()
endif()

target_link_options(stand-in-ffmpeg PRIVATE -static)

# Makes TARGET/NAME.dll from SOURCE. Of the functions that the other arguments name, each that SOURCE does not
# define gets a line MACRO(function), which windows/rest.h expands.
function(raykiln_stand_in target name source macro)
  file(READ ${source} text)
  set(rest "#include \"windows/rest.h\"\n")
  foreach(function ${ARGN})
    if(NOT text MATCHES "\n[A-Za-z_]+\\*? ${function}\\(")
      string(APPEND rest "${macro}(${function})\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${target}-rest.cpp CONTENT "${rest}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  add_library(${target} MODULE ${source} ${CMAKE_CURRENT_BINARY_DIR}/${target}-rest.cpp)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} UNITY_BUILD OFF
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${target})
  target_include_directories(${target} PRIVATE .)
  target_include_directories(${target} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR} ${RAYKILN_CUDA_INCLUDE})
  target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_options(${target} PRIVATE -static)
endfunction()

file(STRINGS ${OpenCL_INCLUDE_DIR}/CL/cl.h opencl REGEX "^cl[A-Z][A-Za-z0-9]*\\(")
list(JOIN opencl " " opencl)
string(REGEX MATCHALL "cl[A-Z][A-Za-z0-9]*" opencl "${opencl}")
list(REMOVE_DUPLICATES opencl)
raykiln_stand_in(faulty-opencl OpenCL faulty_opencl.cpp FORWARD ${opencl})
raykiln_stand_in(sharing-opencl OpenCL windows/sharing_opencl.cpp FORWARD ${opencl})

file(READ ${PROJECT_SOURCE_DIR}/src/compute/cuda/api.h cuda)
string(REGEX MATCHALL "FUNCTION\\(cu[A-Za-z0-9]+" cuda "${cuda}")
list(TRANSFORM cuda REPLACE "FUNCTION\\(" "")
raykiln_stand_in(sharing-cuda nvcuda windows/sharing_cuda.cpp SUCCEED ${cuda})
