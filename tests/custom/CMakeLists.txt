raykiln_tests(custom raykiln_render raykiln_io)
