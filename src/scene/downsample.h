#pragma once

#include "scene/texture_image.h"

namespace raykiln {

/// Halved until neither side is above `max_side`. Each new pixel is the mean of those that it covers.
FloatImage downsampled(FloatImage image, int max_side);
/// If `is_srgb`, integers are averaged as the light that they encode.
AnyImage downsampled(AnyImage image, int max_side, bool is_srgb);

}  // namespace raykiln
