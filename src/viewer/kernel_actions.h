#pragma once

#include "viewer/app.h"

namespace raykiln::viewer {

// What those who write kernels and shaders can ask for.

/// Asks where to put a new kernel, writes a template there, and runs it.
void ask_for_new_kernel(App& app);
/// The same for a shader, which it gives to the material.
void ask_for_new_shader(App& app, const std::string& material);
void ask_for_shader(App& app, const std::string& material);

/// Limits `printf` to that pixel or, with none, lifts the limit.
void print_at(App& app, std::optional<ivec2> pixel);
/// Writes a buffer or an image as it is now.
void ask_to_save_memory(App& app, const std::string& key);

void ask_for_reference(App& app);
void compare_with_tracer(App& app);

}  // namespace raykiln::viewer
