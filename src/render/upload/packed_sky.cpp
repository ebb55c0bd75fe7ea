#include "render/upload/packed_sky.h"

#include <numbers>

#include "core/kernel_types.h"
#include "core/parallel.h"
#include "render/upload/cdf.h"
#include "scene/transforms.h"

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

/// The mean over the texels that a tile touches.
double tile_luminance(const FloatImage& map, ivec2 tile, ivec2 tiles) {
  const ivec2 first = tile * map.size / tiles, end = ((tile + 1) * map.size + tiles - 1) / tiles;
  double sum = 0;
  for (int y = first.y; y < end.y; ++y)
    for (int x = first.x; x < end.x; ++x) sum += filtered_luminance(map, x, y);
  return sum / (end.x - first.x) / (end.y - first.y);
}

/// As rk_sky_bin_place.
ivec2 sky_bin_place(size_t bin) {
  ivec2 place(0);
  for (int bit = 0; bin >> bit != 0; ++bit) place[bit % 2] |= int(bin >> bit & 1) << bit / 2;
  return place;
}

}  // namespace

float sky_irradiance(const Environment& environment, std::span<const vec2> bins, vec3 normal) {
  double sum = 0;
  for (size_t bin = 0; bin < bins.size(); ++bin) {
    const dvec2 place = (dvec2(sky_bin_place(bin)) + 0.5) / dvec2(RK_SKY_BINS_ACROSS, RK_SKY_BINS_DOWN);
    const dvec3 direction = direction_at(270 - 360 * place.x + environment.rotation, 90 - 180 * place.y);
    sum += bins[bin].x * std::max(dot(direction, dvec3(normal)), 0.0);
  }
  return float(sum) * luminance(environment.color) * environment.intensity;
}

PackedSky pack_sky(const FloatImage* map) {
  PackedSky sky{map ? *map : FloatImage({1, 1}, vec4(1))};
  // Lossy compression leaves negative values, and half floats overflow to infinity at the sun.
  for (vec4& texel : sky.texels.pixels)
    for (int channel = 0; channel < 3; ++channel)
      texel[channel] = std::isinf(texel[channel]) ? 65504.0f : texel[channel] > 0 ? texel[channel] : 0;

  const ivec2 bins(RK_SKY_BINS_ACROSS, RK_SKY_BINS_DOWN), sides = (sky.texels.size + bins - 1) / bins;
  const int side = sky.side = std::min(std::max(sides.x, sides.y), 128);
  const size_t stride = size_t(side) * side + 1;
  sky.cdfs.resize(RK_SKY_BINS * stride);
  sky.bins.resize(RK_SKY_BINS);
  parallel_for(RK_SKY_BINS, 16, [&](size_t bin) {
    const ivec2 corner = sky_bin_place(bin) * side;
    std::vector<double> weights;
    double squares = 0;
    for (int y = corner.y; y < corner.y + side; ++y) {
      const double solid_angle = texel_solid_angle(bins * side, y);
      for (int x = corner.x; x < corner.x + side; ++x) {
        const double light = tile_luminance(sky.texels, {x, y}, bins * side);
        weights.push_back(light * solid_angle);
        squares += light * weights.back();
      }
    }
    const double power = fill_cdf(weights, std::span(sky.cdfs).subspan(bin * stride, stride));
    sky.bins[bin] = {power, power > 0 ? squares / power : 0};
  });
  return sky;
}

}  // namespace raykiln
