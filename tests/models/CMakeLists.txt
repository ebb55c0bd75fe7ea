pkg_check_modules(ARCHIVE_WRITER REQUIRED IMPORTED_TARGET libarchive)
find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)
# The tests write their files with the encoders of the libraries that read them.
pkg_check_modules(MODEL_ENCODERS REQUIRED IMPORTED_TARGET libwebp stb)

raykiln_tests(models raykiln_io PkgConfig::ARCHIVE_WRITER PkgConfig::MODEL_ENCODERS nlohmann_json::nlohmann_json
              meshoptimizer::meshoptimizer OpenEXR::OpenEXR ${DRACO})
pkg_check_modules(PICTURE_ENCODERS REQUIRED IMPORTED_TARGET libtiff-4 libzstd zlib)
target_link_libraries(test-models PRIVATE PkgConfig::PICTURE_ENCODERS)
target_compile_definitions(test-models PRIVATE FUZZ_SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds")
