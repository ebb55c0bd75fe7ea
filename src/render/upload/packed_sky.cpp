#include "render/upload/packed_sky.h"

#include <numbers>

#include "core/parallel.h"
#include "render/upload/rising_sums.h"

namespace raykiln {
namespace {

double texel_solid_angle(ivec2 size, int row) {
  const double step = std::numbers::pi / size.y;
  return (std::cos(row * step) - std::cos((row + 1) * step)) * 2 * std::numbers::pi / size.x;
}

/// The mean luminance of the filtered map over one texel. Filtering spreads a sun into its neighbours,
/// which would give fireflies if they were sampled by their own values.
double filtered_luminance(const FloatImage& map, int x, int y) {
  double sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) {
      const int column = x + dx < 0 ? map.size.x - 1 : x + dx == map.size.x ? 0 : x + dx;
      const vec3 color = map.at(column, glm::clamp(y + dy, 0, map.size.y - 1));
      sum += luminance(color) * (dx == 0 ? 0.75 : 0.125) * (dy == 0 ? 0.75 : 0.125);
    }
  return sum;
}

}  // namespace

PackedSky pack_sky(const FloatImage* map) {
  PackedSky sky{map ? *map : FloatImage({1, 1}, vec4(1))};
  const ivec2 size = sky.texels.size;
  // Lossy compression leaves negative values, and half floats overflow to infinity at the sun.
  for (vec4& texel : sky.texels.pixels)
    for (int channel = 0; channel < 3; ++channel)
      texel[channel] = std::isinf(texel[channel]) ? 65504.0f : texel[channel] > 0 ? texel[channel] : 0;

  sky.sums.resize(size.y + 1 + size_t(size.y) * (size.x + 1));
  const auto row_sums = [&](size_t y) {
    return std::span(sky.sums).subspan(size.y + 1 + y * (size.x + 1), size.x + 1);
  };
  std::vector<double> row_weights(size.y);
  parallel_for(size.y, 16, [&](size_t y) {
    std::vector<double> weights(size.x);
    for (int x = 0; x < size.x; ++x) weights[x] = filtered_luminance(sky.texels, x, y);
    row_weights[y] = fill_rising_sums(weights, row_sums(y)) * texel_solid_angle(size, y);
  });
  sky.mean_luminance = fill_rising_sums(row_weights, sky.sums) / (4 * std::numbers::pi);

  parallel_for(size.y, 16, [&](size_t y) {
    const double row_density = (sky.sums[y + 1] - sky.sums[y]) / texel_solid_angle(size, y);
    const auto sums = row_sums(y);
    for (int x = 0; x < size.x; ++x) sky.texels.at(x, y).w = row_density * (sums[x + 1] - sums[x]);
  });
  return sky;
}

}  // namespace raykiln
