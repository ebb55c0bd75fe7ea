raykiln_tests(scene raykiln_io)
