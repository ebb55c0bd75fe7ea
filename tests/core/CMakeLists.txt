raykiln_tests(core raykiln_core)
