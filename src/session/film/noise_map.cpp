#include "session/film/noise_map.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"

namespace raykiln {
namespace {

/// Darker pixels than this share of the image's mean are judged as if that bright, or they would never
/// stop.
constexpr double darkest_share = 0.02;

double mean_luminance(const RkFilmPixel& pixel) {
  return dot(dvec3(pixel.sum), dvec3(0.2126, 0.7152, 0.0722)) / std::max(pixel.samples, 1.0f);
}

double darkest_luminance(const Film& film) {
  // A prime step visits all columns.
  const size_t step = film.pixels.size() > 1 << 16 ? 61 : 1;
  double sum = 0;
  for (size_t i = 0; i < film.pixels.size(); i += step) sum += mean_luminance(film.pixels[i]);
  return std::max(darkest_share * sum * double(step) / double(film.pixels.size()), 1e-30);
}

double squared_error(const RkFilmPixel& pixel, double darkest) {
  const double mean = mean_luminance(pixel), count = std::max(pixel.samples, 2.0f);
  const double variance = std::max(pixel.luminance_squares / count - mean * mean, 0.0);
  // A caught shadow is alpha, and has the variance of a coin's toss.
  const double shadow = caught_shadow(pixel), scale = std::max(mean, darkest);
  return (variance / (scale * scale) + shadow * (1 - shadow)) / (count - 1);
}

struct NoiseCell {
  double squared_errors = 0;
  int pixels = 0;
  int min_samples = INT32_MAX;
};

}  // namespace

int NoiseMap::min_samples(double level) { return int(std::clamp(1 / level, 32.0, 1024.0)); }

NoiseMap::NoiseMap(const Film& film, double level)
    : cells_((film.size() + cell_side - 1) / cell_side), noisy_(size_t(cells_.x) * cells_.y) {
  const ivec2 size = film.size();
  const double darkest = darkest_luminance(film);
  std::vector<NoiseCell> cells(noisy_.size());
  parallel_for(cells_.y, 4, [&](size_t row) {
    for (size_t y = row * cell_side; y < std::min<size_t>((row + 1) * cell_side, size.y); ++y)
      for (int x = 0; x < size.x; ++x) {
        const RkFilmPixel& pixel = film.pixels[y * size.x + x];
        NoiseCell& cell = cells[row * cells_.x + x / cell_side];
        cell.squared_errors += squared_error(pixel, darkest);
        cell.min_samples = std::min(cell.min_samples, int(pixel.samples));
        ++cell.pixels;
      }
  });

  const int fewest = min_samples(level);
  for (int y = 0; y < cells_.y; ++y)
    for (int x = 0; x < cells_.x; ++x) {
      const NoiseCell& cell = cells[size_t(y) * cells_.x + x];
      if (cell.min_samples >= fewest && !(cell.squared_errors > level * level * cell.pixels)) continue;
      for (int near_y = std::max(y - 1, 0); near_y <= std::min(y + 1, cells_.y - 1); ++near_y)
        for (int near_x = std::max(x - 1, 0); near_x <= std::min(x + 1, cells_.x - 1); ++near_x)
          noisy_[size_t(near_y) * cells_.x + near_x] = 1;
    }
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!noisy_[i]) continue;
    noisy_pixels_ += cells[i].pixels;
    min_samples_ = std::min(min_samples_, cells[i].min_samples);
  }
}

}  // namespace raykiln
