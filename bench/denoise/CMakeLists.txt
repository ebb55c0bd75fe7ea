add_executable(raykiln-bench-denoise main.cpp)
target_link_libraries(raykiln-bench-denoise PRIVATE raykiln_session raykiln_process)
