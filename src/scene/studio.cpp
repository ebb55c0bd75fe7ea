#include "scene/studio.h"

#include <array>

#include "scene/transforms.h"

namespace raykiln {
namespace {

/// A emissive rectangle with soft edges, which faces the origin from distance 1.
class SoftBox {
 public:
  SoftBox(double azimuth, double elevation, vec2 half_size, vec3 radiance)
      : centre_(direction_at(azimuth, elevation)),
        right_(direction_at(azimuth + 90, 0)),
        up_(cross(centre_, right_)),
        half_size_(half_size),
        radiance_(radiance) {}

  vec3 radiance_towards(vec3 direction) const {
    const float depth = dot(direction, centre_);
    if (depth < 0.1f) return vec3(0);
    const vec2 across = glm::abs(vec2(dot(direction, right_), dot(direction, up_))) / (depth * half_size_);
    const vec2 inside = 1.0f - glm::smoothstep(0.8f, 1.15f, across);
    return radiance_ * inside.x * inside.y;
  }

 private:
  vec3 centre_, right_, up_;
  vec2 half_size_;
  vec3 radiance_;
};

/// Cameras mostly look level or down, so below the lamps there is only a smooth gradient.
vec3 studio_backdrop(float height) {
  const vec3 floor(0.110f, 0.114f, 0.124f), horizon(0.235f, 0.246f, 0.268f), ceiling(0.30f, 0.31f, 0.33f);
  return glm::mix(glm::mix(floor, horizon, glm::smoothstep(-0.85f, 0.1f, height)), ceiling,
                  glm::smoothstep(0.0f, 0.9f, height));
}

FloatImage bake_studio() {
  // The default camera stands at an azimuth of about 30 degrees.
  const std::array lamps = {SoftBox(-32, 42, {0.34f, 0.24f}, vec3(1.0f, 0.96f, 0.90f) * 9.5f),  // key
                            SoftBox(98, 32, {0.36f, 0.20f}, vec3(0.92f, 0.96f, 1.0f) * 1.6f),   // fill
                            SoftBox(195, 48, {0.50f, 0.12f}, vec3(1.0f, 1.0f, 1.0f) * 4.0f)};   // rim
  FloatImage map({512, 256});
  std::vector<vec3> level(map.size.x);
  for (int x = 0; x < map.size.x; ++x) level[x] = direction_at(270 - 360 * (x + 0.5) / map.size.x, 0);
  for (int y = 0; y < map.size.y; ++y) {
    const vec3 meridian = direction_at(0, 90 - 180 * (y + 0.5) / map.size.y);
    for (int x = 0; x < map.size.x; ++x) {
      vec3 radiance = studio_backdrop(meridian.y);
      for (const SoftBox& lamp : lamps)
        radiance += lamp.radiance_towards(level[x] * meridian.z + vec3(0, meridian.y, 0));
      map.at(x, y) = vec4(radiance, 1);
    }
  }
  return map;
}

}  // namespace

std::shared_ptr<const FloatImage> studio_map() {
  static const auto map = std::make_shared<const FloatImage>(bake_studio());
  return map;
}

}  // namespace raykiln
