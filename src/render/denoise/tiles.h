#pragma once

#include <vector>

#include "core/vectors.h"

namespace raykiln {

/// A part of a picture that the network takes on its own.
struct DenoiserTile {
  ivec2 corner, size;
  ivec2 kept_corner,
      kept_size;  ///< What is far enough from its cut edges to equal the whole picture's pixels.
};

/// Their kept parts cover the picture. None has much more than `max_pixels`, unless the network's reach needs
/// it.
std::vector<DenoiserTile> denoiser_tiles(ivec2 size, size_t max_pixels);

}  // namespace raykiln
