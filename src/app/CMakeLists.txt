find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

raykiln_folder(app USES session viewer PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json EXCLUDE "^main\\.cpp$")
# These run once, so optimising their headers would only slow the build.
set_source_files_properties(command_line.cpp reports.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(raykiln main.cpp)
target_link_libraries(raykiln PRIVATE raykiln_app raykiln_process)
raykiln_add_resources(raykiln)
