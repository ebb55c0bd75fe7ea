raykiln_tests(d3d11 AS_HOST raykiln::d3d11 d3d11 fmt::fmt)
add_dependencies(test-d3d11 d3d11-mesh sharing-opencl sharing-cuda)
