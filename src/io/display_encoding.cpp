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
  parallel_for(image.pixels.size(), 16384, [&](size_t i) {
    const vec4 pixel = image.pixels[i];
    const float alpha = film.transparent ? std::min(glsl::displayable(pixel.w), 1.0f) : 1;
    const vec3 straight = alpha > 0 ? vec3(pixel) / alpha : vec3(0);
    result.pixels[i] =
        vec4(glsl::display_color(straight, film.exposure, int(film.tonemap)), alpha) * 255.0f + 0.5f;
  });
  return result;
}

}  // namespace raykiln
