find_package(nlohmann_json REQUIRED)

raykiln_tests(app raykiln_session nlohmann_json::nlohmann_json)
add_dependencies(test-app raykiln faulty-opencl stand-in-ffmpeg)
