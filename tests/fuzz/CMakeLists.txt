pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ARCHIVE_WRITER REQUIRED IMPORTED_TARGET libarchive)

# The checkpoint's parser is compiled in directly, which spares a sanitized build all the renderer.
add_library(fuzz_targets STATIC harness/targets.cpp harness/mutation.cpp
            ${PROJECT_SOURCE_DIR}/src/session/film/checkpoint.cpp ${PROJECT_SOURCE_DIR}/src/session/film/film.cpp)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_targets PUBLIC raykiln_io PRIVATE PkgConfig::xxhash PkgConfig::ARCHIVE_WRITER)

raykiln_tests(fuzz fuzz_targets)
target_compile_definitions(test-fuzz PRIVATE FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer harness/libfuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets raykiln_process -fsanitize=fuzzer)
endif()
