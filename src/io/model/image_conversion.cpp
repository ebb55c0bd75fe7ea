#include "io/model/image_conversion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/parallel.h"

namespace raykiln {
namespace {

/// White lies this share of the image's width above black.
constexpr float bump_depth = 0.01f;

uint8_t unit_to_byte(float value) { return uint8_t(std::lround(std::clamp(value, 0.0f, 1.0f) * 255)); }

int channel_value(u8vec4 pixel, int channel) {
  return channel == ImageConversion::luminance ? (54 * pixel.x + 183 * pixel.y + 19 * pixel.z + 128) >> 8
                                               : pixel[channel];
}

template <class Curve>
ByteImage map_channel(const ByteImage& source, int channel, const Curve& curve) {
  std::array<uint8_t, 256> table{};
  for (int i = 0; i < 256; ++i) table[i] = unit_to_byte(curve(i / 255.0f));
  ByteImage image(source.size);
  for (size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = u8vec4(table[channel_value(source.pixels[i], channel)]);
  return image;
}

/// Directions out of a surface average to a strong blue; heights are grey.
bool holds_normals(const ByteImage& image) {
  dvec3 sum(0);
  for (const u8vec4 pixel : image.pixels) sum += dvec3(pixel);
  return sum.z > 1.25 * std::min(sum.x, sum.y) && sum.z > 0.6 * std::max(sum.x, sum.y);
}

ByteImage normals_from_heights(const ByteImage& heights, int channel) {
  const ivec2 size = heights.size;
  const auto height = [&](int x, int y) {
    return channel_value(heights.at((x + size.x) % size.x, (y + size.y) % size.y), channel) / 255.0f;
  };
  ByteImage image(size);
  parallel_for(size.y, 32, [&](int y) {
    for (int x = 0; x < size.x; ++x) {
      const vec2 rise(height(x + 1, y) - height(x - 1, y), height(x, y - 1) - height(x, y + 1));
      const vec3 color = normalize(vec3(-rise * vec2(size) * (bump_depth / 2), 1)) * 0.5f + 0.5f;
      image.at(x, y) = {unit_to_byte(color.x), unit_to_byte(color.y), unit_to_byte(color.z), 255};
    }
  });
  return image;
}

}  // namespace

ByteImage convert_image(const ByteImage& source, const ImageConversion& conversion) {
  const int channel = conversion.channel;
  const float amount = conversion.amount;
  const auto unchanged = [](float value) { return value; };
  switch (conversion.kind) {
    case ImageConversion::Kind::grey:
      break;
    case ImageConversion::Kind::opacity:
      return map_channel(source, has_transparency(source) ? 3 : channel, unchanged);
    case ImageConversion::Kind::glossiness:
      return map_channel(source, channel, [&](float value) { return 1 - amount * value; });
    case ImageConversion::Kind::exponent:
      return map_channel(source, channel, [&](float value) { return roughness_of_exponent(amount * value); });
    case ImageConversion::Kind::bump:
      return holds_normals(source) ? source : normals_from_heights(source, channel);
  }
  return map_channel(source, channel, unchanged);
}

bool has_transparency(const ByteImage& image) {
  return std::any_of(image.pixels.begin(), image.pixels.end(), [](u8vec4 pixel) { return pixel.w < 255; });
}

// Walter et al. 2007 match the lobes at alpha^2 = 2 / (exponent + 2), and alpha is roughness squared.
float roughness_of_exponent(float exponent) { return std::pow(2 / (std::max(exponent, 0.0f) + 2), 0.25f); }

}  // namespace raykiln
