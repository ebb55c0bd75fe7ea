include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

raykiln_folder(core)
raykiln_embed(raykiln_core kernels shaders)
target_include_directories(raykiln_core PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(raykiln_core PUBLIC fmt::fmt glm::glm Threads::Threads PRIVATE TBB::tbb)
target_compile_definitions(raykiln_core PUBLIC RAYKILN_VERSION="${PROJECT_VERSION}")
