find_package(GTest CONFIG REQUIRED)

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PRIVATE raykiln_process GTest::gtest)

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
add_library(test_support STATIC support/${system}/system.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(WIN32)
  list(FILTER suites EXCLUDE REGEX "/(docs|path|python)/CMakeLists.txt$")
else()
  list(FILTER suites EXCLUDE REGEX "/(d3d11|windows)/CMakeLists.txt$")
endif()
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
