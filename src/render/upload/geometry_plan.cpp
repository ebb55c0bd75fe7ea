#include "render/upload/geometry_plan.h"

#include <cmath>
#include <glm/matrix.hpp>
#include <map>
#include <unordered_map>

#include "core/kernel_types.h"
#include "render/upload/packed_materials.h"

namespace raykiln {
namespace {

/// Snapped to a coarse grid, so that an edit seldom moves it.
dvec3 tracing_origin(const WorldBox& bounds) {
  if (bounds.empty()) return dvec3(0);
  const double size = length(bounds.size());
  if (size == 0 || length(bounds.centre()) < 8 * size) return dvec3(0);
  const double grid = std::exp2(std::ceil(std::log2(size)));
  return round(bounds.centre() / grid) * grid;
}

void mark_cutouts(const Scene& scene, const Object& object, std::vector<bool>& cutouts) {
  cutouts.resize(std::max(cutouts.size(), object.materials.size()));
  for (size_t slot = 0; slot < object.materials.size(); ++slot)
    if (is_cutout(scene.materials[object.materials[slot]])) cutouts[slot] = true;
}

/// Objects with equal keys are instances of one BVH. A pose needs vertices of its own.
using ShapeKey = std::pair<const Mesh*, uint32_t>;

ShapeKey shape_key(const Scene& scene, uint32_t object) {
  return {scene.objects[object].mesh.get(), scene.objects[object].pose == Pose() ? RK_NONE : object};
}

}  // namespace

uint32_t GeometryPlan::Part::marked_slot(size_t triangle) const {
  const uint32_t slot = mesh->slot_of(triangle);
  return (first_slot + slot) | (cutouts[slot] ? RK_SLOT_CUTOUT : 0);
}

dmat4 traced_transform(const Object& object, dvec3 origin) {
  dmat4 transform = object.transform;
  transform[3] -= dvec4(origin, 0);
  return transform;
}

bool is_mirroring(const dmat4& transform) { return determinant(glm::dmat3(transform)) < 0; }

bool is_invertible(const dmat4& transform) {
  const glm::dmat3 linear(transform);
  return std::abs(determinant(linear)) > 1e-9 * length(linear[0]) * length(linear[1]) * length(linear[2]);
}

GeometryPlan plan_geometry(const Scene& scene) {
  GeometryPlan plan{tracing_origin(scene.bounds)};
  std::unordered_map<const Mesh*, int> uses;
  for (const Object& object : scene.objects) uses[object.mesh.get()] += object.movable ? 2 : 1;

  std::map<ShapeKey, size_t> shared_index;
  uint32_t first_slot = 0;
  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const bool deforms = object.mesh->deforms();
    if (deforms || object.attachment || (uses[object.mesh.get()] > 1 && is_invertible(object.transform))) {
      const auto [entry, is_new] = shared_index.try_emplace(shape_key(scene, i), plan.shared.size());
      if (is_new) plan.shared.push_back({.mesh = object.mesh, .object = deforms ? i : 0});
      mark_cutouts(scene, object, plan.shared[entry->second].cutouts);
    } else if (object.visible) {
      plan.merged.push_back({object.mesh, {}, traced_transform(object, plan.origin), i, first_slot});
      mark_cutouts(scene, object, plan.merged.back().cutouts);
    }
    first_slot += object.materials.size();
  }
  return plan;
}

std::vector<uint32_t> shared_parts_of(const Scene& scene, const GeometryPlan& plan) {
  std::map<ShapeKey, uint32_t> index;
  for (uint32_t i = 0; i < plan.shared.size(); ++i) {
    const GeometryPlan::Part& part = plan.shared[i];
    index[part.mesh->deforms() ? shape_key(scene, part.object) : ShapeKey(part.mesh.get(), RK_NONE)] = i;
  }
  std::vector<uint32_t> parts(scene.objects.size(), RK_NONE);
  for (uint32_t i = 0; i < parts.size(); ++i)
    if (const auto found = index.find(shape_key(scene, i)); found != index.end()) parts[i] = found->second;
  return parts;
}

}  // namespace raykiln
