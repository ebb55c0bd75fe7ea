#pragma once

#include "scene/metering/probe_surface.h"

namespace raykiln {

/// A light, or a piece of an emissive surface, as a point or a direction.
struct ProbeLight {
  enum class Spread { distant, cone, front, both_sides };

  Spread spread = Spread::cone;
  dvec3 position{0}, axis{0, 1, 0};
  double intensity = 0;
  double radius2 = 0;                      ///< Of the disc that it stands for.
  double cone_scale = 0, cone_offset = 1;  ///< As in RkPointLight.
  double range = INFINITY;
  uint32_t source = 0;  ///< The index of its light, or the count of lights plus that of its material.

  /// With nothing in the way. `to_light` becomes the ray that finds whether something is.
  double irradiance(const ProbeSurface& surface, ProbeRay& to_light) const;
};

/// The scene's lights, then a few hundred points that stand for its emissive surfaces.
std::vector<ProbeLight> probe_lights(const Scene& scene);

}  // namespace raykiln
