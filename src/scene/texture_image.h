#pragma once

#include <map>
#include <variant>

#include "scene/image.h"

namespace raykiln {

/// 16 bits a channel. As with bytes, the use decides whether they are sRGB.
using WordImage = Image<glm::vec<4, uint16_t>>;
/// An image at the depth that its file has. Floats are always linear.
using AnyImage = std::variant<ByteImage, WordImage, FloatImage>;

ivec2 size_of(const AnyImage& image);
size_t bytes_in(const AnyImage& image);

/// The channel value that stands for 1.
template <class Pixel>
inline constexpr float full_scale = sizeof(Pixel) == 4   ? 255
                                    : sizeof(Pixel) == 8 ? 65535
                                                         : 1;

template <class Pixel>
vec4 normalized(Pixel pixel) {
  return vec4(pixel) / full_scale<Pixel>;
}

/// Integers are clamped and rounded, and NaN becomes 0.
template <class Pixel>
Pixel quantized(vec4 value) {
  if constexpr (std::is_same_v<Pixel, vec4>) return value;
  return Pixel(min(max(vec4(0), value), 1.0f) * full_scale<Pixel> + 0.5f);
}

/// The pixels of a material's map: one image, or UDIM tiles that may differ in size and depth.
struct TextureImage {
  static constexpr int untiled = 0, first_udim = 1001;
  static constexpr ivec2 udim_grid{10, 100};

  TextureImage() = default;
  explicit TextureImage(AnyImage image) { tiles.emplace(untiled, std::move(image)); }

  std::map<int, AnyImage> tiles;  ///< By UDIM number, or `untiled` alone.

  bool is_tiled() const { return !tiles.contains(untiled); }
  /// The first tile stands in for those that are absent.
  const AnyImage& tile(int udim) const;
  /// The pixels of an untiled 8-bit image.
  const ByteImage& bytes() const { return std::get<ByteImage>(tiles.at(untiled)); }
};

/// The column and row of the UDIM grid that are nearest to these image coordinates, whose v runs downwards.
ivec2 udim_cell(vec2 place);
inline ivec2 udim_cell(int udim) {
  const int index = udim - TextureImage::first_udim;
  return {index % TextureImage::udim_grid.x, index / TextureImage::udim_grid.x};
}
inline int udim_number(ivec2 cell) {
  return TextureImage::first_udim + cell.x + cell.y * TextureImage::udim_grid.x;
}

}  // namespace raykiln
