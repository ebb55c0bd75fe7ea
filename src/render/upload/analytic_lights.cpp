#include "render/upload/analytic_lights.h"

#include <glm/trigonometric.hpp>
#include <numbers>

#include "core/error.h"

namespace raykiln {
namespace {

using std::numbers::pi;

/// What every kind needs, in the space that rays are traced in.
struct LightBasics {
  vec3 position, direction, color;
};

LightCandidate pack_sun(const Light& light, const LightBasics& basics) {
  const double half_angle = glm::radians(glm::min(light.angle, 180.0f)) / 2;
  const double height = half_angle > 5e-5 ? 1 - std::cos(half_angle) : 0;
  const RkSunLight sun{.direction = -basics.direction,
                       .cone_height = float(height),
                       .color = height > 0 ? basics.color / float(pi * height * (2 - height)) : basics.color};
  return {.light = {.kind = RK_LIGHT_SUN, .as = {.sun = sun}},
          .strength = luminance(basics.color),
          .centre = sun.direction,
          .radiance = height > 0 ? luminance(sun.color) : HUGE_VAL,
          .is_distant = true,
          .is_intersectable = height > 0};
}

LightCandidate pack_point(const Light& light, const LightBasics& basics) {
  const RkPointLight point{
      .position = basics.position,
      .radius = light.radius,
      .axis = basics.direction,
      .falloff_scale = 0,
      .intensity = basics.color,
      .falloff_offset = 1,
      .inverse_range2 = light.range > 0 ? 1 / glm::max(light.range * light.range, 1e-20f) : 0};
  return {
      .light = {.kind = RK_LIGHT_POINT, .hidden_from_camera = true, .as = {.point = point}},
      .strength = luminance(basics.color) * 4 * pi,
      .centre = basics.position,
      .radius = light.radius,
      .radiance = light.radius > 0 ? luminance(basics.color) / (pi * light.radius * light.radius) : HUGE_VAL,
      .is_sampled_by_solid_angle = true,
      .is_intersectable = light.radius > 0};
}

LightCandidate pack_spot(const Light& light, const LightBasics& basics) {
  const double half_angle = glm::radians(light.angle) / 2, outer = std::cos(half_angle);
  const double scale = 1 / std::max(std::cos(half_angle * (1 - light.blend)) - outer, 1e-5);
  LightCandidate spot = pack_point(light, basics);
  spot.light.as.point.falloff_scale = float(scale);
  spot.light.as.point.falloff_offset = float(-outer * scale);
  spot.strength *= (1 - outer) / 2;
  return spot;
}

/// A rectangle around the light's position that faces its direction. The first side is level.
RkPatch facing_patch(const LightBasics& basics, vec2 size) {
  const vec3 level = cross(basics.direction, vec3(0, 1, 0));
  const vec3 across = length(level) > 1e-6f ? normalize(level) : vec3(1, 0, 0);
  const vec3 first = across * size.x, second = cross(basics.direction, across) * size.y;
  return {basics.position - (first + second) / 2.0f, size.x * size.y, first, second};
}

LightCandidate pack_rect(const Light& light, const LightBasics& basics) {
  const RkPatch patch = facing_patch(basics, light.size);
  return {.light = {.kind = RK_LIGHT_RECT, .as = {.rect = {patch, basics.color}}},
          .strength = luminance(basics.color) * patch.area * pi,
          .centre = patch.corner + (patch.first_edge + patch.second_edge) / 2.0f,
          .radius = length(light.size) / 2,
          .radiance = luminance(basics.color),
          .is_intersectable = true};
}

}  // namespace

LightCandidate pack_light(const Light& light, dvec3 origin) {
  const LightBasics basics{light.position - origin, normalize(light.direction),
                           light.color * light.intensity};
  switch (light.type) {
    case LightType::sun:
      return pack_sun(light, basics);
    case LightType::point:
      return pack_point(light, basics);
    case LightType::spot:
      return pack_spot(light, basics);
    case LightType::rect:
      return pack_rect(light, basics);
  }
  throw Error("a light has the unknown type {}", int(light.type));
}

}  // namespace raykiln
