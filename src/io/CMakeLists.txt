pkg_check_modules(PACKAGE_LIBRARIES REQUIRED IMPORTED_TARGET expat libarchive)
find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(IO_LIBRARIES REQUIRED IMPORTED_TARGET icu-uc libwebp pugixml stb tinyobjloader_double zlib)
pkg_check_modules(PICTURE_LIBRARIES REQUIRED IMPORTED_TARGET lcms2 libavif libjpeg libtiff-4 libzstd)
find_library(SQUISH squish REQUIRED)
# On Debian 13, Draco's pkg-config file has wrong paths.
find_library(DRACO draco REQUIRED)

raykiln_folder(io USES document
  PRIVATE PkgConfig::IO_LIBRARIES nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer OpenEXR::OpenEXR
          tomlplusplus::tomlplusplus ${DRACO})
target_link_libraries(raykiln_io PRIVATE PkgConfig::PICTURE_LIBRARIES ${SQUISH})
target_compile_definitions(raykiln_io PRIVATE TINYOBJLOADER_USE_DOUBLE)
target_link_libraries(raykiln_io PRIVATE PkgConfig::PACKAGE_LIBRARIES)
