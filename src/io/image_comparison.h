#pragma once

#include "core/files.h"
#include "scene/texture_image.h"

namespace raykiln {

/// A picture as it is compared: linear, and premultiplied.
struct ComparedImage {
  FloatImage colors;
  bool is_tone_mapped = false;  ///< Its file is one for screens, such as a PNG.
};

ComparedImage read_compared_image(const Path& file);

/// Over the red, green and blue of all pixels.
struct ImageErrors {
  double relative_mse = 0;  ///< The mean of (a - r)^2 / (r^2 + 0.01).
  double rmse = 0;
  double psnr = 0;  ///< In decibels, for a peak of 1.
};

/// They must have one size. NaN or infinity in either makes the errors so too.
ImageErrors compare_images(const FloatImage& image, const FloatImage& reference);

}  // namespace raykiln
