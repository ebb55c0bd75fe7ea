raykiln_tests(render raykiln_render)
