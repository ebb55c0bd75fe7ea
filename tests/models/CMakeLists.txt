pkg_check_modules(ARCHIVE_WRITER REQUIRED IMPORTED_TARGET libarchive)
find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)
# The tests write their files with the encoders of the libraries that read them.
pkg_check_modules(MODEL_ENCODERS REQUIRED IMPORTED_TARGET assimp libwebp stb)

raykiln_tests(models raykiln_io PkgConfig::ARCHIVE_WRITER PkgConfig::MODEL_ENCODERS nlohmann_json::nlohmann_json
              meshoptimizer::meshoptimizer OpenEXR::OpenEXR ${DRACO})
