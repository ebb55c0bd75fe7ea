raykiln_tests(viewer raykiln_viewer)
add_dependencies(test-viewer raykiln faulty-opencl stand-in-ffmpeg)
