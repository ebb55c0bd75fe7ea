include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET icu-uc libxxhash)

raykiln_folder(core USES platform PRIVATE PkgConfig::CORE_LIBRARIES)
raykiln_embed(raykiln_core kernels shaders)
target_include_directories(raykiln_core PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(raykiln_core PUBLIC fmt::fmt glm::glm Threads::Threads PRIVATE TBB::tbb)
target_compile_definitions(raykiln_core PUBLIC RAYKILN_VERSION="${PROJECT_VERSION}")
