raykiln_tests(nvrtc raykiln_render)
