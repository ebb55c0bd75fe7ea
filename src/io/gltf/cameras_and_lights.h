#pragma once

#include "core/box.h"
#include "io/gltf/json.h"
#include "scene/camera.h"
#include "scene/light.h"

namespace raykiln::gltf {

/// In degrees, from `yfov`.
float field_of_view(double radians);

Camera read_camera(const Json& json, const dmat4& world);

/// Whether the camera's near or far plane would visibly cut what lies within `bounds`.
bool clips_bounds(const Json& json, const dmat4& world, const WorldBox& bounds);

/// As in Light.
struct SpotCone {
  float angle, blend;
};
SpotCone spot_cone(double inner_radians, double outer_radians);

/// A light of KHR_lights_punctual.
Light read_light(const Json& json, const dmat4& world);

}  // namespace raykiln::gltf
