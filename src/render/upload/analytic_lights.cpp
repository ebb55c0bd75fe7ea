#include "render/upload/analytic_lights.h"

#include <glm/trigonometric.hpp>
#include <numbers>

#include "core/error.h"
#include "render/upload/packed_direction.h"
#include "scene/camera.h"

namespace raykiln {
namespace {

using std::numbers::pi;

/// What every kind needs, in the space that rays are traced in.
struct LightBasics {
  vec3 position, direction, color;
  vec3 across;  ///< Level, before the light is turned.
  uint32_t profile;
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
      .inverse_range2 = light.range > 0 ? 1 / glm::max(light.range * light.range, 1e-20f) : 0,
      .profile = basics.profile,
      .profile_zero = pack_direction(basics.across)};
  return {
      .light = {.kind = RK_LIGHT_POINT, .as = {.point = point}},
      .strength = luminance(basics.color) * 4 * pi * (light.profile ? light.profile->mean : 1),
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
  spot.strength =
      luminance(basics.color) * 4 * pi * std::min((1 - outer) / 2, light.profile ? light.profile->mean : 1);
  return spot;
}

/// A rectangle around the light's position that faces its direction.
RkPatch facing_patch(const LightBasics& basics, vec2 size) {
  const vec3 first = basics.across * size.x, second = cross(basics.direction, basics.across) * size.y;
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

LightCandidate pack_kind(const Light& light, const LightBasics& basics) {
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

}  // namespace

LightCandidate pack_light(const Light& light, dvec3 origin, uint32_t profile) {
  LightCandidate candidate = pack_kind(
      light, {light.position - origin, normalize(light.direction), light.tinted_color() * light.intensity,
              facing_axes(light.direction, light.rotation).right, profile});
  if (!light.is_seen_by_camera()) candidate.light.flags |= RK_LIGHT_HIDDEN;
  return candidate;
}

}  // namespace raykiln
