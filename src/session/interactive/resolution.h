#pragma once

#include <algorithm>
#include <array>

#include "core/vectors.h"

namespace raykiln {

/// Chooses how coarse the image is while it changes, from the time that such images have taken.
/// Level 0 is the full resolution.
class DynamicResolution {
 public:
  DynamicResolution(double frame_seconds, double guessed_seconds_per_pixel)
      : frame_seconds_(frame_seconds), seconds_per_pixel_(guessed_seconds_per_pixel) {}

  static ivec2 size_at(ivec2 full, int level) {
    return max(ivec2(ceil(dvec2(full) / pixel_sizes[level])), ivec2(1));
  }
  /// About half the pixel's size.
  static int refined(int level) { return std::max(level - 2, 0); }

  int choose(ivec2 full) {
    while (level_ + 1 < int(pixel_sizes.size()) && seconds_at(full, level_) > frame_seconds_) ++level_;
    // The margin keeps it from flickering between two levels.
    while (level_ > 0 && seconds_at(full, level_ - 1) < 0.8 * frame_seconds_) --level_;
    return level_;
  }

  /// One image may have been held up by a compiler, so none counts for much.
  void measure(double pixels, double seconds) {
    const double seen = std::clamp(seconds / pixels, seconds_per_pixel_ / 4, seconds_per_pixel_ * 2);
    seconds_per_pixel_ = glm::mix(seconds_per_pixel_, seen, 0.3);
  }

 private:
  static constexpr std::array<double, 9> pixel_sizes{1, 1.5, 2, 3, 4, 6, 8, 12, 16};

  double seconds_at(ivec2 full, int level) const {
    const dvec2 size = size_at(full, level);
    return size.x * size.y * seconds_per_pixel_;
  }

  double frame_seconds_, seconds_per_pixel_;
  int level_ = 0;
};

}  // namespace raykiln
