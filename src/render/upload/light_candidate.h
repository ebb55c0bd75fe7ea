#pragma once

#include "core/kernel_types.h"

namespace raykiln {

/// A packed light, with all that choosing among lights needs to know of it, whatever its kind.
struct LightCandidate {
  RkLight light{};
  double strength = 0;  ///< Irradiance if it is distant, and otherwise power.
  vec3 centre{0};       ///< If it is distant, the direction towards it.
  bool is_distant = false;
  bool is_intersectable = false;  ///< Whether a ray can hit it, though no BVH holds it.
  uint32_t emitter = RK_NONE;     ///< For an emissive triangle, its place among the light links.
};

}  // namespace raykiln
