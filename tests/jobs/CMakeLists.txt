raykiln_tests(jobs raykiln_render raykiln_io)
