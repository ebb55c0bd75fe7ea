#include "io/model/repairs.h"

#include <algorithm>
#include <cmath>

#include "io/model/mesh_tools.h"

namespace raykiln {
namespace {

constexpr float no_limit = 1e15f;

void clamp_value(float& value, float low, float high) { value = value > low ? std::min(value, high) : low; }

void clamp_color(vec3& color, float high) {
  for (int i = 0; i < 3; ++i) clamp_value(color[i], 0, high);
}

}  // namespace

void clamp_to_valid_ranges(Material& m) {
  for (float* share :
       {&m.metallic, &m.roughness, &m.specular, &m.alpha, &m.transmission, &m.clearcoat,
        &m.clearcoat_roughness, &m.sheen_roughness, &m.anisotropy, &m.iridescence, &m.diffuse_transmission})
    clamp_value(*share, 0, 1);
  for (float* amount : {&m.alpha_cutoff, &m.dispersion, &m.phong.exponent, &m.iridescence_thickness.x,
                        &m.iridescence_thickness.y})
    clamp_value(*amount, 0, no_limit);
  for (float* scale : {&m.normal_scale, &m.clearcoat_normal_scale, &m.anisotropy_rotation})
    clamp_value(*scale, -1e6f, 1e6f);
  for (float* ior : {&m.ior, &m.iridescence_ior}) clamp_value(*ior, 1, 1000);
  clamp_value(m.attenuation_distance, 1 / no_limit, no_limit);
  for (vec3* color :
       {&m.base_color, &m.mirror, &m.attenuation_color, &m.sheen_color, &m.diffuse_transmission_color})
    clamp_color(*color, 1);
  for (vec3* color : {&m.emission, &m.specular_color, &m.phong.diffuse, &m.phong.specular})
    clamp_color(*color, no_limit);
}

bool place_target(Camera& camera, const WorldBox& bounds) {
  const dvec3 forward = normalize(camera.target - camera.position);
  if (!is_usable_position(camera.position) || !is_usable_position(forward + normalize(camera.up)))
    return false;
  double enter = 0, leave = INFINITY;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = (bounds.low[axis] - camera.position[axis]) / forward[axis];
    const double high = (bounds.high[axis] - camera.position[axis]) / forward[axis];
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  double reach = enter <= leave ? (enter + leave) / 2 : distance(bounds.centre(), camera.position);
  if (!std::isnormal(reach)) reach = 1;
  camera.target = camera.position + forward * std::max(reach, 0.01 * length(bounds.size()));
  return true;
}

bool is_usable_light(const Light& light) {
  const vec3 power = light.color * light.intensity;
  return is_usable_position(light.position) && is_usable_position(normalize(light.direction)) &&
         is_usable_position(power) && max_component(-power) <= 0 &&
         (max_component(power) > 0 || !light.animated.empty());
}

}  // namespace raykiln
