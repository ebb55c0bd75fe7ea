#include "render/upload/packed_lights.h"

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "render/upload/light_groups.h"
#include "render/upload/cdf.h"

namespace raykiln {
namespace {

using std::numbers::pi;

/// Emissive objects past this many triangles are left for rays to find, which is noisier but as right.
constexpr size_t max_emitter_triangles = 1 << 22;
/// No ray can find a point light that is never picked.
constexpr double min_probability = 1e-5;

LightCandidate sun_candidate(const Light& light, vec3 color, vec3 direction) {
  const double half_angle = glm::radians(glm::min(light.angle, 180.0f)) / 2;
  const double height = half_angle > 5e-5 ? 1 - std::cos(half_angle) : 0;
  const vec3 radiance = height > 0 ? color / float(pi * height * (2 - height)) : color;
  return {{{}, {-direction, height}, {}, {radiance, 0}, RK_LIGHT_SUN}, luminance(color)};
}

LightCandidate point_candidate(const Light& light, vec3 color, vec3 direction, vec3 position) {
  vec4 fade(0, 1, 0, 0);
  double solid_angle = 4 * pi;
  if (light.type == LightType::spot) {
    const double half_angle = glm::radians(light.angle) / 2, outer = std::cos(half_angle);
    const double scale = 1 / std::max(std::cos(half_angle * (1 - light.blend)) - outer, 1e-5);
    fade = {scale, -outer * scale, 0, 0};
    solid_angle = 2 * pi * (1 - outer);
  }
  return {{{position, light.radius}, {direction, 0}, fade, {color, 0}, RK_LIGHT_POINT},
          luminance(color) * solid_angle};
}

LightCandidate rect_candidate(const Light& light, vec3 color, vec3 direction, vec3 position) {
  const vec3 level = cross(direction, vec3(0, 1, 0));
  const vec3 across = length(level) > 1e-6f ? normalize(level) : vec3(1, 0, 0);
  const vec3 first = across * light.size.x, second = cross(direction, across) * light.size.y;
  const float area = light.size.x * light.size.y;
  return {{{position - (first + second) / 2.0f, area}, {first, 0}, {second, 0}, {color, 0}, RK_LIGHT_RECT},
          luminance(color) * area * pi};
}

LightCandidate candidate_for(const Light& light, dvec3 origin) {
  const vec3 color = light.color * light.intensity, direction = normalize(light.direction);
  if (light.type == LightType::sun) return sun_candidate(light, color, direction);
  if (light.type == LightType::rect) return rect_candidate(light, color, direction, light.position - origin);
  return point_candidate(light, color, direction, light.position - origin);
}

/// A rough mean of an emission map over a triangle. It only steers sampling, so it is never quite 0.
float emission_map_mean(const TextureMap& map, const Mesh& mesh, uvec3 corners) {
  const auto& uvs = mesh.uvs[map.uv_set == 1 && !mesh.uvs[1].empty()];
  if (!map.image || uvs.empty()) return 1;
  constexpr int side = 5;
  float sum = 0;
  for (int i = 0; i < side; ++i)
    for (int j = 0; i + j < side; ++j) {
      const float u = (i + 1 / 3.0f) / side, v = (j + 1 / 3.0f) / side;
      const vec3 uv(uvs[corners.x] * (1 - u - v) + uvs[corners.y] * u + uvs[corners.z] * v, 1);
      const vec2 place = fract(vec2(dot(map.u_row, uv), dot(map.v_row, uv))) * vec2(map.image->size);
      const ivec2 texel = glm::clamp(ivec2(place), ivec2(0), map.image->size - 1);
      const vec3 encoded = vec3(map.image->at(texel.x, texel.y)) / 255.0f;
      sum += luminance(encoded * encoded);
    }
  return 0.002f + sum * 2 / (side * (side + 1));
}

bool is_emissive(const Material& material) { return max_component(material.emission) > 0 && !material.unlit; }

void add_emissive_triangles(const Scene& scene, size_t index, dvec3 origin, const PackedObjects& objects,
                           std::vector<LightCandidate>& candidates) {
  const Object& object = scene.objects[index];
  const Mesh& mesh = *object.mesh;
  const dmat4 transform = traced_transform(object, origin);
  const bool mirroring = is_mirroring(transform);
  for (uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const uint32_t material_index = object.materials[mesh.slot_of(i)];
    const Material& material = scene.materials[material_index];
    if (!is_emissive(material)) continue;
    // The corners keep the order that the device has them in. Only merged objects are turned over there.
    uvec3 corners = mesh.triangles[i];
    if (mirroring && !objects.instanced[index]) std::swap(corners.y, corners.z);
    const auto place = [&](uint32_t vertex) { return vec3(transform * dvec4(mesh.positions[vertex], 1)); };
    const vec3 corner = place(corners.x), first = place(corners.y) - corner,
               second = place(corners.z) - corner;
    const double area = length(cross(dvec3(first), dvec3(second))) / 2;
    const double power = pi * area * luminance(material.emission) * (material.double_sided ? 2 : 1) *
                         emission_map_mean(material.map(MapSlot::emission), mesh, corners);
    if (!(area > 1e-30 && power > 0)) continue;
    const float front = mirroring && objects.instanced[index] ? -1 : 1;
    candidates.push_back({{{corner, area},
                           {first, front},
                           {second, 0},
                           {glm::max(material.emission, 0.0f), 0},
                           RK_LIGHT_TRIANGLE,
                           objects.objects[index].first_triangle + i,
                           material_index},
                          power,
                          objects.objects[index].first_emitter + i});
  }
}

/// A plain colour is sampled best by the BSDF alone. The shadow catcher has only light samples to go by.
bool samples_environment(const Scene& scene) {
  const auto catches = [](const Material& material) { return material.shadow_catcher; };
  return scene.environment.map ||
         (scene.film.transparent && std::any_of(scene.materials.begin(), scene.materials.end(), catches));
}

/// Within the environment, the suns and the local lights, probabilities follow strength. Between these three
/// they are evened out, because how much of a distant light gets into a room is unknown.
std::vector<double> table_weights(std::span<const double> group_strengths, const PackedLights& packed,
                                  std::span<const vec2> sky_bins, double sky_scale, const WorldBox& bounds) {
  const auto family_of = [&](size_t group) {
    return packed.lights[packed.links[group]].kind == RK_LIGHT_SUN ? 1 : 2;
  };
  dvec3 totals(0);
  for (const vec2 bin : sky_bins) totals[0] += sky_scale * bin.x;
  for (size_t i = 0; i < group_strengths.size(); ++i) totals[family_of(i)] += group_strengths[i];
  const double lit_area = bounds.empty() ? 1 : std::max(dot(bounds.size(), bounds.size()), 1e-30);
  const dvec3 roots = sqrt(totals / dvec3(4, 1, lit_area));
  const dvec3 shares = glm::max(roots / max_component(roots), 0.25);

  std::vector<double> weights;
  weights.reserve(group_strengths.size() + 1 + sky_bins.size());
  for (size_t i = 0; i < group_strengths.size(); ++i)
    weights.push_back(
        std::max(shares[family_of(i)] * group_strengths[i] / totals[family_of(i)], min_probability));
  weights.push_back(max_component(totals) > 0 ? 0 : 1);
  for (const vec2 bin : sky_bins)
    weights.push_back(totals[0] > 0 ? shares[0] * sky_scale * bin.x / totals[0] : 0);
  return weights;
}

/// Returns how many links the objects' triangles need.
size_t add_emissive_objects(const Scene& scene, dvec3 origin, PackedObjects& objects,
                           std::vector<LightCandidate>& candidates) {
  size_t emitters = 0;
  for (size_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const bool any_emits = std::any_of(object.materials.begin(), object.materials.end(),
                                       [&](uint32_t material) { return is_emissive(scene.materials[material]); });
    const bool sampled =
        object.visible && any_emits && emitters + object.mesh->triangles.size() <= max_emitter_triangles;
    objects.objects[i].first_emitter = sampled ? emitters : RK_NONE;
    if (!sampled) continue;
    add_emissive_triangles(scene, i, origin, objects, candidates);
    emitters += object.mesh->triangles.size();
  }
  return emitters;
}

/// Appends a group's lights and its cdf, and returns its strength.
double add_group(std::span<const LightCandidate> members, uint32_t group, PackedLights& packed) {
  double strength = 0;
  for (const LightCandidate& member : members) strength += member.strength;
  std::vector<double> weights;
  for (const LightCandidate& member : members)
    weights.push_back(std::max(member.strength / strength, member.emitter == RK_NONE ? min_probability : 0));
  packed.cdfs.resize(packed.cdfs.size() + members.size() + 1);
  const auto cdf = std::span(packed.cdfs).last(members.size() + 1);
  fill_cdf(weights, cdf);
  for (size_t i = 0; i < members.size(); ++i) {
    if (members[i].emitter != RK_NONE)
      packed.links[packed.groups + 1 + members[i].emitter] = packed.lights.size();
    RkLight& light = packed.lights.emplace_back(members[i].light);
    light.color.w = cdf[i + 1] - cdf[i];
    light.group = group;
  }
  return strength;
}

}  // namespace

PackedLights pack_lights(const Scene& scene, dvec3 origin, std::span<const vec2> sky_bins,
                         PackedObjects& objects) {
  PackedLights packed;
  std::vector<LightCandidate> candidates;
  for (const Light& light : scene.lights)
    if (const LightCandidate candidate = candidate_for(light, origin); candidate.strength > 0) {
      candidates.push_back(candidate);
      packed.intersectable_count += is_intersectable(candidate.light);
    }
  packed.analytic_count = candidates.size();
  const size_t emitters = add_emissive_objects(scene, origin, objects, candidates);

  packed.links = group_lights(candidates);
  packed.groups = packed.links.size() - 1;
  packed.links.resize(packed.links.size() + emitters, RK_NONE);
  const double sky_scale = luminance(scene.environment.color) * scene.environment.intensity;
  if (!(sky_scale > 0)) sky_bins = {};
  packed.table_size = packed.groups + 1 + sky_bins.size() + 1;
  packed.cdfs.resize(packed.table_size);

  std::vector<double> strengths(packed.groups);
  for (uint32_t i = 0; i < packed.groups; ++i)
    strengths[i] = add_group(
        std::span(candidates).subspan(packed.links[i], packed.links[i + 1] - packed.links[i]), i, packed);
  fill_cdf(
      table_weights(strengths, packed, sky_bins, samples_environment(scene) ? sky_scale : 0, scene.bounds),
      packed.cdfs);
  // Two emissive triangles are one lamp.
  packed.offers_choice = !sky_bins.empty() || candidates.size() + packed.analytic_count > 2;
  return packed;
}

}  // namespace raykiln
