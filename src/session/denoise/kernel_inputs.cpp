#include "session/denoise/kernel_inputs.h"

#include <algorithm>

#include "core/parallel.h"

namespace raykiln {
namespace {

/// Noise weakens the measured response, which is 1 for a clean image of lit surfaces, and 0 for occlusion.
constexpr double min_albedo_response = 0.2;

vec3 contrast(vec3 a, vec3 b) { return (a - b) / (abs(a) + abs(b) + 1e-20f); }

/// Regresses the contrast between neighbouring pixels of one surface on that of their albedos.
bool shows_albedo(const Film& film, const GuideImage& guides) {
  double products = 0, squares = 0;
  for (size_t i = 1; i < film.pixels.size(); ++i) {
    const RkGuide &guide = guides.sums[i], &left = guides.sums[i - 1];
    if (std::min(guide.emission.w, left.emission.w) < float(guides.samples)) continue;
    const vec3 step = contrast(guide.albedo, left.albedo);
    products += dot(step, contrast(film.pixels[i].sum, film.pixels[i - 1].sum));
    squares += dot(step, step);
  }
  return products > min_albedo_response * squares;
}

}  // namespace

void estimate_variance(const std::map<int, FloatImage>& earlier_images, Film& film) {
  const float samples = film.pixels[0].samples;
  const auto later = earlier_images.upper_bound(int(0.75f * samples));
  if (later == earlier_images.begin()) return;
  const auto earlier_samples = float(std::prev(later)->first);
  const FloatImage& earlier = std::prev(later)->second;
  const ivec2 size = film.size();
  const auto mean_at = [&](ivec2 p) {
    return luminance(vec3(film.pixels[size_t(p.y) * size.x + p.x].sum)) / samples;
  };
  parallel_for(film.pixels.size(), 1 << 14, [&](size_t i) {
    const ivec2 pixel(i % size.x, i / size.x);
    // One difference is a poor estimate, so the neighbours' help.
    float squares = 0;
    for (int tap = 0; tap < 9; ++tap) {
      const ivec2 other = clamp(pixel + ivec2(tap % 3, tap / 3) - 1, ivec2(0), size - 1);
      const float change = mean_at(other) - luminance(vec3(earlier.at(other.x, other.y)));
      squares += change * change / 9;
    }
    // Stratified samples converge faster than independent ones, and leave about half of that.
    const float variance = 0.5f * squares / (1 / earlier_samples - 1 / samples), mean = mean_at(pixel);
    film.pixels[i].luminance_squares = samples * (variance + mean * mean);
  });
}

void flatten_guides(GuideImage& guides) {
  const auto count = float(guides.samples);
  std::ranges::fill(guides.sums, RkGuide{vec4(count), {0, 0, count, count}, {0, 0, 0, count}});
}

void fit_guides(const Film& film, GuideImage& guides) {
  const bool keeps_albedo = shows_albedo(film, guides);
  parallel_for(film.pixels.size(), 1 << 16, [&](size_t i) {
    RkGuide& guide = guides.sums[i];
    const vec3 color = vec3(film.pixels[i].sum) * (float(guides.samples) / film.pixels[i].samples);
    guide.emission = vec4(min(vec3(guide.emission), max(color, 0.0f)), guide.emission.w);
    if (!keeps_albedo) guide.albedo = vec4(vec3(guide.emission.w), guide.albedo.w);
  });
}

}  // namespace raykiln
