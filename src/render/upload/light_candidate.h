#pragma once

#include "core/kernel_types.h"

namespace raykiln {

/// A packed light, with all that choosing among lights needs to know of it, whatever its kind.
struct LightCandidate {
  RkLight light{};
  double strength = 0;  ///< Irradiance if it is distant, and otherwise power.
  vec3 centre{0};       ///< If it is distant, the direction towards it.
  float radius = 0;     ///< Of a sphere around the centre that holds it.
  double radiance = 0;  ///< Its luminance; infinite if it has no size.
  bool is_distant = false;
  bool is_sampled_by_solid_angle = false;  ///< Then sampling alone does well, however near it is.
  bool is_intersectable = false;           ///< Whether a ray can hit it, though no BVH holds it.
  uint32_t emitter = RK_NONE;              ///< For an emissive triangle, its place among the light links.
};

}  // namespace raykiln
