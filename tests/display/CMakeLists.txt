raykiln_tests(display raykiln_display)
# A test takes the place of one of GLFW's functions, and on Windows that library is static.
target_link_options(test-display PRIVATE $<$<BOOL:${WIN32}>:LINKER:--allow-multiple-definition>)
