#include "scene/texture_image.h"

#include <cmath>

namespace raykiln {

ivec2 size_of(const AnyImage& image) {
  return std::visit([](const auto& typed) { return typed.size; }, image);
}

size_t bytes_in(const AnyImage& image) {
  return std::visit([](const auto& typed) { return typed.pixels.size() * sizeof(typed.pixels[0]); }, image);
}

const AnyImage& TextureImage::tile(int udim) const {
  const auto found = tiles.find(udim);
  return (found == tiles.end() ? tiles.begin() : found)->second;
}

ivec2 udim_cell(vec2 place) {
  const auto nearest = [](float cell, int count) { return int(std::fmin(std::fmax(cell, 0.0f), count - 1)); };
  return {nearest(std::floor(place.x), TextureImage::udim_grid.x),
          nearest(-std::floor(place.y), TextureImage::udim_grid.y)};
}

}  // namespace raykiln
