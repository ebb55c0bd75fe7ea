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

/// The 3 x 3 convolution with the product of two filters that have these weights.
std::vector<float> convolve(const std::vector<float>& values, ivec2 size, float side, float centre) {
  std::vector<float> result(values.size());
  parallel_for(values.size(), 1 << 14, [&](size_t i) {
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx) {
        const ivec2 tap = clamp(ivec2(i % size.x, i / size.x) + ivec2(dx, dy), ivec2(0), size - 1);
        result[i] +=
            (dx == 0 ? centre : side) * (dy == 0 ? centre : side) * values[size_t(tap.y) * size.x + tap.x];
      }
  });
  return result;
}

/// From Immerkaer's (1996) operator, which is blind to gradients and to edges along the axes.
void estimate_variance(Film& film, const GuideImage& guides) {
  const auto albedo_at = [&](size_t i) {
    return std::max(luminance(guides.sums[i].albedo) / float(guides.samples), 0.02f);
  };
  std::vector<float> values(film.pixels.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = luminance(film.pixels[i].sum) / albedo_at(i);
  values = convolve(values, film.size(), 1, -2);
  for (float& residual : values) residual *= residual / 36;
  values = convolve(values, film.size(), 1.0f / 3, 1.0f / 3);
  for (size_t i = 0; i < values.size(); ++i) {
    // The squares of samples whose sum would have that variance.
    RkFilmPixel& pixel = film.pixels[i];
    const float variance = values[i] * albedo_at(i) * albedo_at(i), sum = luminance(pixel.sum);
    pixel.luminance_squares = (sum * sum + variance * (pixel.samples - 1)) / pixel.samples;
  }
}

}  // namespace

void fit_denoiser_inputs(Film& film, GuideImage& guides) {
  const bool keeps_albedo = shows_albedo(film, guides);
  parallel_for(film.pixels.size(), 1 << 16, [&](size_t i) {
    RkGuide& guide = guides.sums[i];
    const vec3 color = vec3(film.pixels[i].sum) * (float(guides.samples) / film.pixels[i].samples);
    guide.emission = vec4(min(vec3(guide.emission), max(color, 0.0f)), guide.emission.w);
    if (!keeps_albedo) guide.albedo = vec4(vec3(guide.emission.w), guide.albedo.w);
  });
  estimate_variance(film, guides);
}

}  // namespace raykiln
