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
