# The tests make the same checks on small cages.
add_library(raykiln_deform_checks STATIC probe.cpp reference.cpp)
target_include_directories(raykiln_deform_checks PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(raykiln_deform_checks PUBLIC raykiln_render raykiln_io PRIVATE ${OPENSUBDIV})

add_executable(raykiln-bench-deform main.cpp)
target_link_libraries(raykiln-bench-deform PRIVATE raykiln_deform_checks raykiln_process)
