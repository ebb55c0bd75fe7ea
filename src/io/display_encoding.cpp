#include "io/display_encoding.h"

#include <glm/exponential.hpp>
#include <glm/mat3x3.hpp>

#include "core/parallel.h"

namespace raykiln {
namespace {
namespace glsl {
using glm::mat3, glm::min, glm::max, glm::clamp, glm::mix, glm::step, glm::pow, glm::exp2, glm::log2;
#include "shared/tonemap.h"
}  // namespace glsl
}  // namespace

ByteImage encode_for_display(const FloatImage& image, const FilmSettings& film) {
  ByteImage result(image.size);
  const vec3 gain = film.gain();
  const int mode = int(film.tonemap);
  parallel_for(image.pixels.size(), 16384, [&](size_t i) {
    const vec3 color = vec3(image.pixels[i]) * gain;
    const float alpha = image.pixels[i].w;
    const float sum = dot(image.pixels[i], vec4(0.25f));
    const vec4 shown =
        !std::isfinite(sum) ? vec4(glsl::non_finite_color(std::isnan(sum)), 1)
        : film.transparent  ? glsl::tone_map_straight(color, alpha, mode)
        : film.backdrop
            ? vec4(glsl::tone_map_over(
                       color, alpha, film.backdrop->at(ivec2(i % image.size.x, i / image.size.x), image.size),
                       mode),
                   1)
            : vec4(glsl::tone_map(color, mode), 1);
    result.pixels[i] = vec4(glsl::encode_srgb(shown), shown.w) * 255.0f + 0.5f;
  });
  return result;
}

FloatImage over_backdrop(FloatImage image, const FilmSettings& film) {
  if (!film.backdrop) return image;
  const vec3 gain = film.gain();
  parallel_for(image.pixels.size(), 16384, [&](size_t i) {
    vec4& pixel = image.pixels[i];
    const vec3 behind = film.backdrop->at(ivec2(i % image.size.x, i / image.size.x), image.size) / gain;
    pixel = vec4(vec3(pixel) + behind * (1 - glm::clamp(pixel.w, 0.0f, 1.0f)), 1);
  });
  return image;
}

}  // namespace raykiln
