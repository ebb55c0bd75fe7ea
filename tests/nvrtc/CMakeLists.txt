raykiln_tests(nvrtc raykiln_compute)
