#include "io/model/image_conversion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/image/pixels.h"

namespace raykiln {
namespace {

/// White lies this share of the image's width above black.
constexpr float bump_depth = 0.01f;

/// What an image of `Pixel` is converted to.
template <class Pixel>
using ConvertedPixel = std::conditional_t<std::is_same_v<Pixel, u8vec4>, u8vec4, WordPixel>;

int channel_byte(u8vec4 pixel, int channel) {
  return channel == ImageConversion::luminance ? (54 * pixel.x + 183 * pixel.y + 19 * pixel.z + 128) >> 8
                                               : pixel[channel];
}

float channel_value(u8vec4 pixel, int channel) { return channel_byte(pixel, channel) / 255.0f; }

template <class Pixel>
float channel_value(Pixel pixel, int channel) {
  const vec4 value = normalized(pixel);
  return channel == ImageConversion::luminance ? luminance(vec3(value)) : value[channel];
}

template <class Curve>
ByteImage map_channel(const ByteImage& source, int channel, const Curve& curve) {
  std::array<u8vec4, 256> table{};
  for (int i = 0; i < 256; ++i) table[i] = quantized<u8vec4>(vec4(curve(i / 255.0f)));
  return convert_pixels(source, [&](u8vec4 pixel) { return table[channel_byte(pixel, channel)]; });
}

template <class Pixel, class Curve>
WordImage map_channel(const Image<Pixel>& source, int channel, const Curve& curve) {
  return convert_pixels(
      source, [&](Pixel pixel) { return quantized<WordPixel>(vec4(curve(channel_value(pixel, channel)))); });
}

/// Directions out of a surface average to a strong blue; heights are grey.
template <class Pixel>
bool holds_normals(const Image<Pixel>& image) {
  dvec3 sum(0);
  for (const Pixel pixel : image.pixels) sum += dvec3(pixel);
  return sum.z > 0 && sum.z > 1.25 * std::min(sum.x, sum.y) && sum.z > 0.6 * std::max(sum.x, sum.y);
}

template <class Pixel>
bool shows_through(const Image<Pixel>& image) {
  return std::ranges::any_of(image.pixels, [](Pixel pixel) { return pixel.w < full_scale<Pixel>; });
}

template <class Pixel>
AnyImage normals_from_heights(const Image<Pixel>& heights, int channel) {
  const ivec2 size = heights.size;
  const auto height = [&](int x, int y) {
    return channel_value(heights.at((x + size.x) % size.x, (y + size.y) % size.y), channel);
  };
  Image<ConvertedPixel<Pixel>> image(size);
  parallel_for(size.y, 32, [&](int y) {
    for (int x = 0; x < size.x; ++x) {
      const vec2 rise(height(x + 1, y) - height(x - 1, y), height(x, y - 1) - height(x, y + 1));
      // Float heights are unbounded, and the square of a slope must stay finite.
      const vec2 slope = glm::clamp(rise, -1e6f, 1e6f) * vec2(size) * (bump_depth / 2);
      image.at(x, y) = quantized<ConvertedPixel<Pixel>>(vec4(normalize(vec3(-slope, 1)) * 0.5f + 0.5f, 1));
    }
  });
  return image;
}

template <class Pixel>
AnyImage convert_typed_image(const Image<Pixel>& source, const ImageConversion& conversion) {
  const int channel = conversion.channel;
  const float amount = conversion.amount;
  const auto unchanged = [](float value) { return value; };
  switch (conversion.kind) {
    case ImageConversion::Kind::grey:
      break;
    case ImageConversion::Kind::opacity:
      return map_channel(source, shows_through(source) ? 3 : channel, unchanged);
    case ImageConversion::Kind::glossiness:
      return map_channel(source, channel, [&](float value) { return 1 - amount * value; });
    case ImageConversion::Kind::exponent:
      return map_channel(source, channel, [&](float value) { return roughness_of_exponent(amount * value); });
    case ImageConversion::Kind::bump:
      return holds_normals(source) ? source : normals_from_heights(source, channel);
  }
  return map_channel(source, channel, unchanged);
}

}  // namespace

AnyImage convert_image(const AnyImage& source, const ImageConversion& conversion) {
  return std::visit([&](const auto& typed) { return convert_typed_image(typed, conversion); }, source);
}

bool has_transparency(const AnyImage& image) {
  return std::visit([](const auto& typed) { return shows_through(typed); }, image);
}

void restore_normal_z(AnyImage& image, ivec2 channels) {
  // Formats that can put an axis into alpha hold plain normal and height maps as well.
  const auto is_plain = [](const auto& typed) { return !shows_through(typed) || holds_normals(typed); };
  if ((channels.x == 3 || channels.y == 3) && std::visit(is_plain, image)) return;
  change_pixels(image, [&](vec4 texel) {
    const vec2 stored(texel[channels.x], texel[channels.y]), tilt = 2.0f * stored - 1.0f;
    return vec4(stored, 0.5f + 0.5f * std::sqrt(std::max(1 - dot(tilt, tilt), 0.0f)), 1);
  });
}

// Walter et al. 2007 match the lobes at alpha^2 = 2 / (exponent + 2), and alpha is roughness squared.
float roughness_of_exponent(float exponent) { return std::pow(2 / (std::max(exponent, 0.0f) + 2), 0.25f); }

}  // namespace raykiln
