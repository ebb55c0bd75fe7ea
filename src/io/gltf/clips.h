#pragma once

#include "io/gltf/document.h"
#include "io/gltf/pointers.h"
#include "scene/animation.h"

namespace raykiln::gltf {

/// Every node at rest, and every clip. It has no places yet.
Animation read_animation(const Document& document, Pointers& pointers);

/// A mesh node's morph weights at rest, one for each target.
std::vector<float> rest_weights(const Json& node);

/// `places` has the place of each node.
Skin read_skin(const Document& document, const Json& json, std::span<const uint32_t> places);

}  // namespace raykiln::gltf
