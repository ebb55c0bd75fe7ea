#pragma once

#include "session/film/film.h"

namespace raykiln {

/// Which pixels of a film are still above a noise level: the relative standard error of their luminance.
///
/// A pixel that has not yet met a rare bright path looks converged. So pixels are judged in cells, a cell
/// goes on while any cell beside it is noisy, and none stops before `min_samples`.
class NoiseMap {
 public:
  NoiseMap(const Film& film, double level);

  static int min_samples(double level);

  bool is_noisy(int x, int y) const { return noisy_[size_t(y / cell_side) * cells_.x + x / cell_side]; }
  size_t noisy_pixels() const { return noisy_pixels_; }
  /// The lowest count among the noisy pixels.
  int min_samples() const { return min_samples_; }

 private:
  static constexpr int cell_side = 4;

  ivec2 cells_;
  std::vector<uint8_t> noisy_;
  size_t noisy_pixels_ = 0;
  int min_samples_ = INT32_MAX;
};

}  // namespace raykiln
