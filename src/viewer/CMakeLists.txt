raykiln_folder(viewer USES session display platform_program)
# Panels spend their time inside ImGui, so more optimisation would only slow the build.
target_compile_options(raykiln_viewer PRIVATE -O1)
