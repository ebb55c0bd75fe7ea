#pragma once

#include "io/gltf/json.h"
#include "scene/camera.h"
#include "scene/light.h"

namespace raykiln::gltf {

Camera read_camera(const Json& json, const dmat4& world);

/// A light of KHR_lights_punctual.
Light read_light(const Json& json, const dmat4& world);

}  // namespace raykiln::gltf
