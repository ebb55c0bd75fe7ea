#pragma once

#include <cmath>

#include "core/parallel.h"
#include "scene/texture_image.h"

namespace raykiln {

using WordPixel = glm::vec<4, uint16_t>;

/// A sun too bright for half floats is stored as infinity.
inline vec4 finite_pixel(vec4 pixel) {
  constexpr float largest_half = 65504;
  for (int i = 0; i < 4; ++i)
    if (!std::isfinite(pixel[i])) pixel[i] = pixel[i] > 0 ? largest_half : 0;
  return pixel;
}

inline vec4 unpremultiplied(vec4 pixel) { return pixel.w > 0 ? vec4(vec3(pixel) / pixel.w, pixel.w) : pixel; }

/// An image of `convert(pixel)`, made on all threads.
template <class Pixel, class Convert>
auto convert_pixels(const Image<Pixel>& source, const Convert& convert) {
  Image<decltype(convert(Pixel()))> image(source.size);
  parallel_for(source.pixels.size(), 1 << 16, [&](size_t i) { image.pixels[i] = convert(source.pixels[i]); });
  return image;
}

/// Replaces each pixel, at any depth, by `change` of its normalized value.
template <class Change>
void change_pixels(AnyImage& image, const Change& change) {
  std::visit(
      [&]<class Pixel>(Image<Pixel>& typed) {
        parallel_for(typed.pixels.size(), 1 << 16, [&](size_t i) {
          typed.pixels[i] = quantized<Pixel>(change(normalized(typed.pixels[i])));
        });
      },
      image);
}

}  // namespace raykiln
