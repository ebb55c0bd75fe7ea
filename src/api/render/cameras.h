#pragma once

#include "api/errors.h"
#include "raykiln/render.h"
#include "scene/camera.h"

namespace raykiln_v1::detail {

engine::dmat4 engine_matrix(const render::Matrix& rows);
/// For an image of that size. It checks the values.
engine::Camera engine_camera(const render::Camera& camera, engine::ivec2 size);
render::Camera public_camera(const engine::Camera& camera, engine::ivec2 size);

}  // namespace raykiln_v1::detail
