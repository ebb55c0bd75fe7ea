#pragma once

#include <span>
#include "scene/image.h"
#include "scene/light.h"

namespace raykiln {

/// An environment map with its tables for sampling, as kernels/light/environment.h reads them.
struct PackedSky {
  FloatImage texels;
  int side = 1;             ///< Tiles along each side of a bin.
  std::vector<float> cdfs;  ///< One for each bin, over its tiles.
  /// For each bin, x: its luminance times its solid angle. y: the luminance that most of that comes at.
  std::vector<vec2> bins;
};

/// The irradiance that an environment with those PackedSky::bins gives a surface.
float sky_irradiance(const Environment& environment, std::span<const vec2> bins, vec3 normal);

/// With no map, one white texel.
PackedSky pack_sky(const FloatImage* map);

}  // namespace raykiln
