#pragma once

#include "api/errors.h"
#include "raykiln/render.h"
#include "scene/model.h"

namespace raykiln_v1::detail {

/// A model of one object and one material, which both have this name. It checks the arrays, and then prepares
/// them as a file's would be.
engine::Model model_from_arrays(const std::string& name, const render::Mesh& arrays);

}  // namespace raykiln_v1::detail
