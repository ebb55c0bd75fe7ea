#pragma once

#include <span>

#include "scene/material.h"
#include "scene/mesh.h"

namespace raykiln {

/// Gives `mesh` sound tangents if a material of its slots needs them, and none otherwise. Sound ones that it
/// has are kept. Vertices are split where the texture is mirrored, and where shading is flat.
void provide_tangents(Mesh& mesh, std::span<const Material* const> slot_materials);

}  // namespace raykiln
