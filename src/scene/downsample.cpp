#include "scene/downsample.h"

#include <functional>
#include <glm/gtc/color_space.hpp>

#include "core/parallel.h"

namespace raykiln {
namespace {

/// Means are taken between `decode` and `encode`.
template <class Pixel, class Decode, class Encode>
Image<Pixel> box_filtered(const Image<Pixel>& image, int max_side, Decode decode, Encode encode) {
  ivec2 size = image.size;
  while (std::max(size.x, size.y) > max_side) size = (size + 1) / 2;
  Image<Pixel> small(size);
  const auto source = [&](size_t place, int axis) { return int(place * image.size[axis] / size[axis]); };
  parallel_for(small.pixels.size(), 4096, [&](size_t i) {
    const ivec2 first(source(i % size.x, 0), source(i / size.x, 1));
    const ivec2 end(source(i % size.x + 1, 0), source(i / size.x + 1, 1));
    dvec4 sum(0);
    for (int y = first.y; y < end.y; ++y)
      for (int x = first.x; x < end.x; ++x) sum += dvec4(decode(image.at(x, y)));
    small.pixels[i] = encode(vec4(sum / (double(end.x - first.x) * (end.y - first.y))));
  });
  return small;
}

template <class Pixel>
Image<Pixel> box_filtered_integers(const Image<Pixel>& image, int max_side, bool is_srgb) {
  std::vector<float> linear(size_t(full_scale<Pixel>) + 1);
  for (size_t i = 0; i < linear.size(); ++i) {
    const float value = float(i) / full_scale<Pixel>;
    linear[i] = is_srgb ? convertSRGBToLinear(vec3(value)).x : value;
  }
  return box_filtered(
      image, max_side,
      [&](Pixel texel) {
        return vec4(linear[texel.x], linear[texel.y], linear[texel.z], float(texel.w) / full_scale<Pixel>);
      },
      [&](vec4 mean) { return quantized<Pixel>(is_srgb ? convertLinearToSRGB(mean) : mean); });
}

bool is_within_side(ivec2 size, int max_side) { return std::max(size.x, size.y) <= max_side; }

}  // namespace

FloatImage downsampled(FloatImage image, int max_side) {
  if (is_within_side(image.size, max_side)) return image;
  return box_filtered(image, max_side, std::identity(), std::identity());
}

AnyImage downsampled(AnyImage image, int max_side, bool is_srgb) {
  if (is_within_side(size_of(image), max_side)) return image;
  if (const auto* bytes = std::get_if<ByteImage>(&image))
    return box_filtered_integers(*bytes, max_side, is_srgb);
  if (const auto* words = std::get_if<WordImage>(&image))
    return box_filtered_integers(*words, max_side, is_srgb);
  return downsampled(std::get<FloatImage>(std::move(image)), max_side);
}

}  // namespace raykiln
