#pragma once

#include "scene/image.h"

namespace raykiln {

/// An environment map with its tables for sampling, as kernels/shading/environment.h reads them.
struct PackedSky {
  FloatImage texels;        ///< w: the density of sampling that direction.
  std::vector<float> sums;  ///< Those of the rows, then those within each row.
  float mean_luminance = 1;
};

/// With no map, one white texel.
PackedSky pack_sky(const FloatImage* map);

}  // namespace raykiln
