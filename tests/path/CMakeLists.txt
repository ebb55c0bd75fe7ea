# Windows' path is plain C++, so Linux can hold it against the standard's. It links nothing else, where raykiln::fs
# is the standard's.
add_executable(test-path path_test.cpp ${PROJECT_SOURCE_DIR}/src/platform/windows/path.cpp)
target_include_directories(test-path PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test-path PRIVATE GTest::gtest_main)
target_compile_options(test-path PRIVATE -O0)
add_test(NAME path COMMAND test-path --gtest_brief=1)
