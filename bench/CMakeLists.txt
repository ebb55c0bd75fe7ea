file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(raykiln-bench ${sources})
target_link_libraries(raykiln-bench PRIVATE raykiln_render raykiln_io)
add_subdirectory(deform)
