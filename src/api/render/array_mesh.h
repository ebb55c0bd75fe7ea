#pragma once

#include "api/errors.h"
#include "raykiln/render.h"
#include "scene/model.h"

namespace raykiln_v1::detail {

/// A model of one object and one material, which both have this name. It checks the arrays, and then prepares
/// them as a file's would be.
engine::Model model_from_arrays(const std::string& name, const render::Mesh& arrays);
/// Such a model with other positions.
engine::Model with_moved_vertices(const std::string& name, const engine::Model& model,
                                  std::span<const float> positions, std::span<const float> normals);
/// The source's objects at each transform, standing still.
engine::Model instanced_model(const std::string& name, const engine::Model& source,
                              std::span<const engine::dmat4> transforms);

}  // namespace raykiln_v1::detail
