#pragma once

#include <vector>

#include "core/vectors.h"

namespace raykiln {

/// RGBA pixels, with row 0 on top.
template <class Pixel>
struct Image {
  ivec2 size{0};
  std::vector<Pixel> pixels;

  Image() = default;
  explicit Image(ivec2 extent, Pixel fill = Pixel(0))
      : size(extent), pixels(size_t(extent.x) * extent.y, fill) {}
  Pixel& at(int x, int y) { return pixels[size_t(y) * size.x + x]; }
  const Pixel& at(int x, int y) const { return pixels[size_t(y) * size.x + x]; }
};

/// Bytes as the file holds them; the use decides whether they are sRGB.
using ByteImage = Image<u8vec4>;
/// Linear values. In a rendered image, colour is premultiplied by alpha.
using FloatImage = Image<vec4>;

}  // namespace raykiln
