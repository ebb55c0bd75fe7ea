#pragma once

#include <memory>

#include "scene/texture_image.h"

namespace raykiln {

// The presets' textures. Each repeats without a seam, and is made once.

/// A multiplier of colour, with the grain running across.
std::shared_ptr<const TextureImage> wood_grain_map();
/// A multiplier of roughness, with fine level streaks.
std::shared_ptr<const TextureImage> brushed_map();
/// The normals of a plain weave.
std::shared_ptr<const TextureImage> weave_map();

}  // namespace raykiln
