#pragma once

#include <span>
#include "core/kernel_types.h"
#include "scene/scene.h"

namespace raykiln {

/// The name of the generated header among a program's defines.
inline constexpr const char* shader_header = "<generated/shaders.h>";

/// The code of the scene's shaders, and the function that calls them. It is empty if there are none.
std::string shader_source(const Scene& scene);
/// Tells the scene's packed materials their shaders, and returns the arguments.
std::vector<vec4> pack_shaders(const Scene& scene, std::span<RkMaterial> materials);
/// Whether the material has a shader that names this member of RkSurface, and so may change it.
bool may_shade(const Material& material, std::string_view member);

}  // namespace raykiln
