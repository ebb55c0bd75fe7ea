#pragma once

#include <span>
#include <vector>

#include "core/kernel_types.h"

namespace raykiln {

struct LightCandidate {
  RkLight light;
  double strength;             ///< Irradiance for suns, and power for the others.
  uint32_t emitter = RK_NONE;  ///< For an emissive triangle, its place among the light links.
};

/// Whether a ray can meet it, though the BVH does not hold it.
bool is_intersectable(const RkLight& light);

/// Reorders lights into groups of neighbours, and returns where each group begins, and the end. Those with
/// a shape come first, and emissive triangles last.
std::vector<uint32_t> group_lights(std::span<LightCandidate> lights);

}  // namespace raykiln
