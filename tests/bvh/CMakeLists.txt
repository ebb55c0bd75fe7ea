raykiln_tests(bvh raykiln_bvh)
