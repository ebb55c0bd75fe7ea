cmake_minimum_required(VERSION 3.22)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

project(raykiln VERSION 0.2.0 DESCRIPTION "Interactive OpenCL and CUDA path tracer" LANGUAGES CXX ASM)

option(RAYKILN_TESTS "Build the tests and the benchmark" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Most of a file's compile time goes to its headers, so files are compiled in groups.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile sources in groups")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10 CACHE STRING "Sources in a group")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)

include(cmake/folders.cmake)

foreach(folder core compute interop scene document io bvh render session display process viewer app)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(src/api)
add_subdirectory(packaging)

if(RAYKILN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(training)
endif()
