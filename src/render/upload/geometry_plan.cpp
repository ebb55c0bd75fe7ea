#include "render/upload/geometry_plan.h"

#include <cmath>
#include <glm/matrix.hpp>
#include <map>
#include <unordered_map>

#include "core/error.h"
#include "core/kernel_types.h"
#include "render/upload/packed_materials.h"

namespace raykiln {
namespace {

/// In sizes of the scene. Further from the origin than this, floats lose too much of its detail.
constexpr double farthest_origin = 8;
/// References have 29 bits for a record, and a triangle takes up to about two.
constexpr size_t max_triangles = 200'000'000;
/// An edit that keeps less than this share of the triangles counts as another scene.
constexpr double min_kept_share = 0.01;

bool lies_near(const WorldBox& bounds, dvec3 origin, double sizes) {
  const double size = bounds.empty() ? 0 : length(bounds.size());
  return size == 0 || distance(bounds.centre(), origin) < sizes * size;
}

/// Snapped to a coarse grid, so that an edit seldom moves it.
dvec3 tracing_origin(const WorldBox& bounds) {
  if (lies_near(bounds, dvec3(0), farthest_origin)) return dvec3(0);
  const double grid = std::exp2(std::ceil(std::log2(length(bounds.size()))));
  return round(bounds.centre() / grid) * grid;
}

size_t count_triangles(const std::vector<MeshPart>& parts) {
  size_t triangles = 0;
  for (const MeshPart& part : parts) triangles += part.mesh->triangles.size();
  return triangles;
}

class GeometryPlanner {
 public:
  GeometryPlanner(const Scene& scene, const IdSet& moved, dvec3 origin)
      : plan{.origin = origin,
             .shared_parts = std::vector(scene.objects.size(), RK_NONE),
             .slot_kinds = classify_slots(scene)},
        scene_(scene),
        moved_(moved) {}

  static bool is_animated(const Object& object) { return object.mesh->deforms() || object.attachment; }
  bool may_move(const Object& object) const { return object.movable || moved_.contains(object.id); }

  MeshPart merged_part(uint32_t index) const {
    const Object& object = scene_.objects[index];
    MeshPart part{object.mesh, {}, traced_transform(object, plan.origin)};
    mark_cutouts(index, part);
    return part;
  }

  void add_instance(uint32_t index) {
    const Object& object = scene_.objects[index];
    // A pose needs vertices of its own.
    const auto [entry, is_new] = shared_indices_.try_emplace(
        {object.mesh.get(), object.pose == Pose() ? RK_NONE : index}, uint32_t(plan.shared.size()));
    if (is_new) {
      plan.shared.push_back({object.mesh});
      plan.shared_objects.push_back(index);
    }
    mark_cutouts(index, plan.shared[entry->second]);
    plan.shared_parts[index] = entry->second;
  }

  GeometryPlan plan;

 private:
  void mark_cutouts(uint32_t index, MeshPart& part) const {
    const Object& object = scene_.objects[index];
    part.cutouts.resize(std::max(part.cutouts.size(), object.materials.size()));
    for (uint32_t slot = 0; slot < object.materials.size(); ++slot)
      if (is_cutout(scene_.materials[object.materials[slot]]) || plan.slot_kinds.contains({index, slot}))
        part.cutouts[slot] = true;
  }

  const Scene& scene_;
  const IdSet& moved_;
  std::map<std::pair<const Mesh*, uint32_t>, uint32_t> shared_indices_;
};

}  // namespace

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

GeometryPlan plan_geometry(const Scene& scene, const IdSet& moved) {
  GeometryPlanner planner(scene, moved, tracing_origin(scene.bounds));
  GeometryPlan& plan = planner.plan;
  std::unordered_map<const Mesh*, int> uses;
  for (const Object& object : scene.objects) uses[object.mesh.get()] += planner.may_move(object) ? 2 : 1;
  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    if (GeometryPlanner::is_animated(object) ||
        (uses[object.mesh.get()] > 1 && is_invertible(object.transform))) {
      planner.add_instance(i);
    } else if (object.visible) {
      plan.merged.push_back(planner.merged_part(i));
      plan.merged_objects.push_back(i);
    }
  }
  if (const size_t triangles = count_triangles(plan.merged) + count_triangles(plan.shared);
      triangles > max_triangles)
    throw Error("the scene has {} distinct triangles; the limit is {}", triangles, max_triangles);
  return std::move(plan);
}

std::optional<GeometryPlan> plan_edited_geometry(const Scene& scene, const IdSet& moved,
                                                 const GeometryPlan& earlier) {
  // The margin keeps a scene at the limit from being built anew with each edit.
  if (!lies_near(scene.bounds, earlier.origin, 2 * farthest_origin)) return std::nullopt;
  GeometryPlanner planner(scene, moved, earlier.origin);
  GeometryPlan& plan = planner.plan;
  plan.merged = earlier.merged;
  plan.merged_objects.assign(plan.merged.size(), RK_NONE);
  std::unordered_multimap<const Mesh*, uint32_t> unclaimed;
  for (uint32_t part = 0; part < plan.merged.size(); ++part)
    if (earlier.merged_objects[part] != RK_NONE) unclaimed.emplace(plan.merged[part].mesh.get(), part);
  std::unordered_set<const Mesh*> was_shared;
  for (const MeshPart& part : earlier.shared) was_shared.insert(part.mesh.get());

  size_t kept_triangles = 0;
  const auto claim_merged_part = [&](uint32_t index) {
    const Object& object = scene.objects[index];
    for (auto [entry, end] = unclaimed.equal_range(object.mesh.get()); entry != end; ++entry) {
      if (plan.merged[entry->second] != planner.merged_part(index)) continue;
      plan.merged_objects[entry->second] = index;
      kept_triangles += object.mesh->triangles.size();
      unclaimed.erase(entry);
      return true;
    }
    return false;
  };
  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    if (!GeometryPlanner::is_animated(object)) {
      if (object.visible && !planner.may_move(object) && claim_merged_part(i)) continue;
      if (!object.visible && !was_shared.contains(object.mesh.get())) continue;
      if (object.visible && !is_invertible(object.transform)) return std::nullopt;
    }
    planner.add_instance(i);
  }

  size_t new_triangles = 0;
  for (const MeshPart& part : plan.shared)
    (was_shared.contains(part.mesh.get()) ? kept_triangles : new_triangles) += part.mesh->triangles.size();
  if (double(kept_triangles) < min_kept_share * double(new_triangles) ||
      count_triangles(plan.merged) + count_triangles(plan.shared) > max_triangles / 2)
    return std::nullopt;
  return std::move(plan);
}

}  // namespace raykiln
