#include "scene/studio.h"

#include <array>
#include <map>
#include <mutex>

#include "scene/transforms.h"

namespace raykiln {
namespace {

/// An emissive rectangle with soft edges, which faces the origin from distance 1.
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

struct SetUp {
  float walls;  ///< Multiplies the backdrop.
  std::vector<SoftBox> lamps;
};

/// The default camera stands at an azimuth of about 30 degrees.
SetUp set_up_of(Studio studio) {
  const vec3 white(1), warm(1.0f, 0.96f, 0.90f), cool(0.92f, 0.96f, 1.0f);
  switch (studio) {
    case Studio::tent:
      return {2.2f,
              {{-30, 30, {0.7f, 0.6f}, white * 1.7f},
               {95, 25, {0.6f, 0.6f}, white * 0.9f},
               {200, 75, {0.6f, 0.6f}, white * 0.9f}}};
    case Studio::strips:
      return {0.5f,
              {{-35, 14, {0.13f, 0.8f}, white * 9.0f},
               {105, 14, {0.1f, 0.8f}, white * 6.0f},
               {210, 78, {0.35f, 0.35f}, white * 2.5f}}};
    case Studio::overhead:
      return {0.45f, {{30, 80, {0.6f, 0.4f}, white * 4.6f}, {30, 12, {0.6f, 0.16f}, white * 1.0f}}};
    case Studio::rim:
      return {0.08f,
              {{155, 22, {0.12f, 0.55f}, cool * 17.0f},
               {268, 22, {0.12f, 0.55f}, warm * 17.0f},
               {0, 55, {0.3f, 0.25f}, white * 2.2f}}};
    case Studio::window: {
      SetUp room{0.9f, {{125, 15, {0.7f, 0.5f}, vec3(0.5f, 0.42f, 0.32f)}}};
      for (const double azimuth : {-62, -41})
        for (const double elevation : {17, 39})
          room.lamps.emplace_back(azimuth, elevation, vec2(0.135f, 0.165f), cool * 10.0f);
      return room;
    }
    case Studio::classic:
      break;
  }
  return {1,
          {{-32, 42, {0.34f, 0.24f}, warm * 9.5f},
           {98, 32, {0.36f, 0.20f}, cool * 1.6f},
           {195, 48, {0.50f, 0.12f}, white * 4.0f}}};
}

FloatImage bake_studio(const SetUp& set_up) {
  FloatImage map({512, 256});
  std::vector<vec3> level(map.size.x);
  for (int x = 0; x < map.size.x; ++x) level[x] = direction_at(270 - 360 * (x + 0.5) / map.size.x, 0);
  for (int y = 0; y < map.size.y; ++y) {
    const vec3 meridian = direction_at(0, 90 - 180 * (y + 0.5) / map.size.y);
    for (int x = 0; x < map.size.x; ++x) {
      vec3 radiance = studio_backdrop(meridian.y) * set_up.walls;
      for (const SoftBox& lamp : set_up.lamps)
        radiance += lamp.radiance_towards(level[x] * meridian.z + vec3(0, meridian.y, 0));
      map.at(x, y) = vec4(radiance, 1);
    }
  }
  return map;
}

}  // namespace

std::shared_ptr<const FloatImage> studio_map(Studio studio) {
  static std::mutex mutex;
  static std::map<Studio, std::shared_ptr<const FloatImage>> maps;
  const std::lock_guard lock(mutex);
  auto& map = maps[studio];
  if (!map) map = std::make_shared<const FloatImage>(bake_studio(set_up_of(studio)));
  return map;
}

}  // namespace raykiln
