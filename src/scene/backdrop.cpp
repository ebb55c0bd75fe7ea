#include "scene/backdrop.h"

namespace raykiln {
namespace {

vec3 bilinear(const FloatImage& picture, vec2 place) {
  const vec2 point = clamp(place * vec2(picture.size) - 0.5f, vec2(0), vec2(picture.size - 1));
  const ivec2 low(point), high = min(low + 1, picture.size - 1);
  const vec2 weight = point - vec2(low);
  return mix(mix(picture.at(low.x, low.y), picture.at(high.x, low.y), weight.x),
             mix(picture.at(low.x, high.y), picture.at(high.x, high.y), weight.x), weight.y);
}

}  // namespace

Backdrop Backdrop::filling(std::shared_ptr<const FloatImage> picture, ivec2 size) {
  const vec2 share = vec2(size) / vec2(picture->size), extent = share / std::max(share.x, share.y);
  return {.picture = std::move(picture), .corner = (1.0f - extent) / 2.0f, .extent = extent};
}

Backdrop Backdrop::cropped(vec2 from, vec2 part) const {
  return {color, picture, corner + extent * from, extent * part};
}

vec3 Backdrop::at(ivec2 pixel, ivec2 size) const {
  if (!picture) return color;
  const int side =
      std::clamp(int(std::ceil(extent.x * float(picture->size.x) / float(size.x) - 0.01f)), 1, 8);
  vec3 sum(0);
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      sum += bilinear(*picture,
                      corner + extent * (vec2(pixel) + (vec2(x, y) + 0.5f) / float(side)) / vec2(size));
  return sum / float(side * side);
}

}  // namespace raykiln
