find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(IO_LIBRARIES REQUIRED IMPORTED_TARGET assimp draco icu-uc libwebp minizip stb tinyobjloader_double zlib)

raykiln_folder(io USES scene
  PRIVATE PkgConfig::IO_LIBRARIES nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer OpenEXR::OpenEXR
          tomlplusplus::tomlplusplus)
target_compile_definitions(raykiln_io PRIVATE TINYOBJLOADER_USE_DOUBLE)
