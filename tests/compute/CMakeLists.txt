raykiln_tests(compute raykiln_compute)
# It brings windows.h.
set_source_files_properties(event_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
