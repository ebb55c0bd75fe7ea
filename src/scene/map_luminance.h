#pragma once

#include "scene/material.h"
#include "scene/mesh.h"

namespace raykiln {

/// `weights` are those of the second and third corners.
template <class Value>
Value blend_corners(const std::vector<Value>& values, uvec3 corners, vec2 weights) {
  return values[corners.x] * (1 - weights.x - weights.y) + values[corners.y] * weights.x +
         values[corners.z] * weights.y;
}

/// Of the map's nearest texel at a point of a triangle, only roughly decoded. 1 if there is no map.
float rough_map_luminance(const TextureMap& map, const Mesh& mesh, uvec3 corners, vec2 weights);

}  // namespace raykiln
