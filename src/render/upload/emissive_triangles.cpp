#include "render/upload/emissive_triangles.h"

#include <algorithm>
#include <numbers>

#include "render/upload/packed_materials.h"
#include "render/upload/packed_shaders.h"
#include "scene/map_luminance.h"

namespace raykiln {
namespace {

/// Emissive objects past this many triangles are left for rays to find, which is noisier but as right.
constexpr size_t max_emitter_triangles = 1 << 22;

/// A rough mean of an emission map over a triangle. It only steers sampling, so it is never quite 0.
float emission_map_mean(const TextureMap& map, const Mesh& mesh, uvec3 corners) {
  if (!map.image || map.box_size > 0) return 1;
  constexpr int side = 5;
  float sum = 0;
  for (int i = 0; i < side; ++i)
    for (int j = 0; i + j < side; ++j)
      sum += rough_map_luminance(map, mesh, corners, (vec2(i, j) + 1 / 3.0f) / float(side));
  return 0.002f + sum * 2 / (side * (side + 1));
}

void add_emissive_triangles(const Scene& scene, size_t index, dvec3 origin, const PackedObjects& objects,
                            std::vector<LightCandidate>& candidates) {
  const Object& object = scene.objects[index];
  const Mesh& mesh = *object.mesh;
  const dmat4 transform = traced_transform(object, origin);
  const bool mirroring = is_mirroring(transform);
  for (uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const uint32_t material_index = object.materials[mesh.slot_of(i)];
    const Material& material = scene.materials[material_index];
    // A light sample runs no shader, so only rays may find such light.
    if (!material.is_emissive() || may_shade(material, "emission")) continue;
    // The corners keep the order that the device has them in. Only merged objects are turned over there.
    uvec3 corners = mesh.triangles[i];
    if (mirroring && !objects.instanced[index]) std::swap(corners.y, corners.z);
    const auto place = [&](uint32_t vertex) { return vec3(transform * dvec4(mesh.positions[vertex], 1)); };
    const vec3 corner = place(corners.x), first = place(corners.y) - corner,
               second = place(corners.z) - corner;
    const double area = length(cross(dvec3(first), dvec3(second))) / 2;
    const double power = std::numbers::pi * area * luminance(material.emission) *
                         (material.double_sided ? 2 : 1) *
                         emission_map_mean(material.map(MapSlot::emission), mesh, corners);
    if (!(area > 1e-30 && power > 0)) continue;
    const RkTriangleLight triangle{.patch = {corner, float(area), first, second},
                                   .radiance = glm::max(material.emission, 0.0f),
                                   .object = (has_box_maps(material) ? uint32_t(index) : 0) |
                                             (mirroring && objects.instanced[index] ? RK_TURNED_OVER : 0),
                                   .primitive = objects.objects[index].first_triangle + i,
                                   .material = material_index};
    const vec3 centre = (first + second) / 3.0f;
    candidates.push_back(
        {.light = {.kind = RK_LIGHT_TRIANGLE, .layer = RK_GROUP_OTHER, .as = {.triangle = triangle}},
         .strength = power,
         .centre = corner + centre,
         .radius = std::max({length(centre), distance(first, centre), distance(second, centre)}),
         .radiance = luminance(material.emission),
         .emitter = objects.objects[index].first_emitter + i});
  }
}

}  // namespace

size_t add_emissive_objects(const Scene& scene, dvec3 origin, PackedObjects& objects,
                            std::vector<LightCandidate>& candidates) {
  size_t emitters = 0;
  for (size_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const bool any_emits =
        std::any_of(object.materials.begin(), object.materials.end(),
                    [&](uint32_t material) { return scene.materials[material].is_emissive(); });
    const bool sampled =
        object.visible && any_emits && emitters + object.mesh->triangles.size() <= max_emitter_triangles;
    objects.objects[i].first_emitter = sampled ? emitters : RK_NONE;
    if (!sampled) continue;
    add_emissive_triangles(scene, i, origin, objects, candidates);
    emitters += object.mesh->triangles.size();
  }
  return emitters;
}

}  // namespace raykiln
