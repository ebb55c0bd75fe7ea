#include "scene/metering/probe_surface.h"

#include <glm/matrix.hpp>
#include <numbers>

#include "scene/map_luminance.h"
#include "scene/transforms.h"

namespace raykiln {

dvec3 ProbeRandom::on_sphere() {
  const double height = 2 * next() - 1, angle = 2 * std::numbers::pi * next(),
               radius = std::sqrt(1 - height * height);
  return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

dvec3 triangle_area_vector(const Object& object, uint32_t triangle) {
  const uvec3 corners = object.mesh->triangles[triangle];
  const std::vector<vec3>& positions = object.mesh->positions;
  const glm::dmat3 axes(object.transform);
  return cross(axes * dvec3(positions[corners.y] - positions[corners.x]),
               axes * dvec3(positions[corners.z] - positions[corners.x])) *
         (determinant(axes) < 0 ? -0.5 : 0.5);
}

ProbeSurface probe_surface(const Scene& scene, const ProbeHit& hit) {
  const Object& object = scene.objects[hit.object];
  const Mesh& mesh = *object.mesh;
  const uvec3 corners = mesh.triangles[hit.triangle];
  const uint32_t index = material_at(scene, hit);
  const Material& material = scene.materials[index];
  const auto mapped = [&](vec3 factor, MapSlot slot) {
    return luminance(factor) * rough_map_luminance(material.map(slot), mesh, corners, hit.weights);
  };
  const vec3 tint = mesh.colors.empty() ? vec3(1) : vec3(blend_corners(mesh.colors, corners, hit.weights));
  const bool emits = material.is_emissive() && (material.double_sided || !hit.from_behind);
  return {transform_point(object.transform, blend_corners(mesh.positions, corners, hit.weights)),
          normalize(triangle_area_vector(object, hit.triangle)) * (hit.from_behind ? -1.0 : 1.0), index,
          std::fmin(mapped(material.base_color * tint, MapSlot::base_color), 1.0f),
          emits ? mapped(material.emission, MapSlot::emission) : 0};
}

}  // namespace raykiln
