# Programs that use an installed raykiln. This folder is a project of its own:
#
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
project(raykiln-examples LANGUAGES CXX)

find_package(raykiln REQUIRED)

function(add_example name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN} raykiln::pocl_workaround)
endfunction()

add_example(render-scene raykiln::render)

if(WIN32)
  add_example(d3d11-mesh raykiln::d3d11 d3d11 d3dcompiler)
  # The GL examples call GL with no loader, which Windows needs.
  return()
endif()

set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
find_package(glfw3 QUIET)
if(OpenGL_FOUND AND glfw3_FOUND)
  add_example(gl-kernel raykiln::gl glfw OpenGL::GL)
  add_example(gl-vertices raykiln::gl glfw OpenGL::GL)
else()
  message(STATUS "Leaving out the GL examples, which need GLFW and OpenGL (libglfw3-dev)")
endif()
