#include "scene/metering/probe_tracer.h"

#include <algorithm>
#include <bit>
#include <glm/gtc/bitfield.hpp>
#include <glm/matrix.hpp>

#include "core/parallel.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

uint32_t morton_code(const dvec3& point, const WorldBox& bounds) {
  const double side = max_component(bounds.size());
  const uvec3 cell(glm::clamp((point - bounds.low) * (side > 0 ? 1024 / side : 0), 0.0, 1023.0));
  return uint32_t(glm::bitfieldInterleave(cell.x, cell.y, cell.z));
}

/// Where the ray enters the box, or infinity.
double entry_distance(const WorldBox& box, const ProbeRay& ray, const dvec3& inverse) {
  const dvec3 low = (box.low - ray.origin) * inverse, high = (box.high - ray.origin) * inverse;
  const double enter = std::max(max_component(glm::min(low, high)), 0.0);
  return enter <= -max_component(-glm::max(low, high)) * (1 + 1e-9) ? enter : INFINITY;
}

WorldBox triangle_box(const Mesh& mesh, uint32_t triangle) {
  WorldBox box;
  for (int corner = 0; corner < 3; ++corner)
    box.grow(dvec3(mesh.positions[mesh.triangles[triangle][corner]]));
  return box;
}

/// Möller and Trumbore's test.
std::optional<ProbeHit> intersect_triangle(const Mesh& mesh, uint32_t triangle, const ProbeRay& ray) {
  const uvec3 corners = mesh.triangles[triangle];
  const dvec3 corner = mesh.positions[corners.x], offset = ray.origin - corner;
  const dvec3 first = dvec3(mesh.positions[corners.y]) - corner,
              second = dvec3(mesh.positions[corners.z]) - corner;
  const dvec3 across = cross(ray.direction, second), along = cross(offset, first);
  const double facing = dot(first, across);
  const dvec3 found = dvec3(dot(offset, across), dot(ray.direction, along), dot(second, along)) / facing;
  if (!(found.x >= 0 && found.y >= 0 && found.x + found.y <= 1 && found.z > 0 && found.z < ray.reach))
    return {};
  return ProbeHit{
      .triangle = triangle, .distance = found.z, .weights = vec2(found), .from_behind = facing < 0};
}

}  // namespace

LinearBvh::LinearBvh(size_t count, const WorldBox& bounds, const std::function<WorldBox(uint32_t)>& box_of)
    : items_(count) {
  parallel_for(count, 16384,
               [&](size_t i) { items_[i] = uint64_t(morton_code(box_of(i).centre(), bounds)) << 32 | i; });
  std::ranges::sort(items_);
  if (count > 0) add_node(0, uint32_t(count), box_of);
}

void LinearBvh::add_node(uint32_t first, uint32_t end, const std::function<WorldBox(uint32_t)>& box_of) {
  constexpr uint32_t leaf_size = 8;
  const size_t index = nodes_.size();
  nodes_.push_back({.first = first, .count = end - first});
  if (end - first <= leaf_size) {
    for (uint32_t i = first; i < end; ++i) nodes_[index].box.grow(box_of(uint32_t(items_[i])));
    return;
  }
  // At the highest bit that differs. The indices make each item differ from the next.
  const uint64_t bit = std::bit_floor(items_[first] ^ items_[end - 1]);
  const auto middle = uint32_t(std::partition_point(items_.begin() + first, items_.begin() + end,
                                                    [&](uint64_t item) { return !(item & bit); }) -
                               items_.begin());
  add_node(first, middle, box_of);
  const auto second = uint32_t(nodes_.size());
  add_node(middle, end, box_of);
  nodes_[index] = {nodes_[index + 1].box, second, 0};
  nodes_[index].box.grow(nodes_[second].box);
}

template <class Visit>
void LinearBvh::traverse(const ProbeRay& ray, int& steps, const Visit& visit) const {
  if (nodes_.empty()) return;
  const dvec3 inverse = 1.0 / ray.direction;
  const auto entry = [&](uint32_t node) {
    return std::pair(entry_distance(nodes_[node].box, ray, inverse), node);
  };
  // Each level takes one bit of an item.
  std::array<std::pair<double, uint32_t>, 66> stack{entry(0)};
  for (size_t depth = 1; depth > 0 && steps > 0; --steps) {
    const auto [distance, index] = stack[--depth];
    if (!(distance < ray.reach)) continue;
    const Node& node = nodes_[index];
    for (uint32_t i = 0; i < node.count; ++i) visit(uint32_t(items_[node.first + i]));
    if (node.count > 0) continue;
    const auto first = entry(index + 1), second = entry(node.first);
    stack[depth++] = std::max(first, second);
    stack[depth++] = std::min(first, second);
  }
}

void ProbeTracer::set_objects(const std::vector<Object>& objects) {
  instances_.clear();
  std::vector<const Mesh*> new_meshes;
  WorldBox bounds;
  for (uint32_t i = 0; i < objects.size(); ++i) {
    const Object& object = objects[i];
    if (!object.visible || object.mesh->triangles.empty() || !std::isnormal(determinant(object.transform)))
      continue;
    instances_.push_back({i, object.mesh.get(), inverse(object.transform)});
    bounds.grow(object_bounds(object));
    if (meshes_.try_emplace(object.mesh.get()).second) new_meshes.push_back(object.mesh.get());
  }
  parallel_for(new_meshes.size(), 1, [&](size_t i) {
    const Mesh& mesh = *new_meshes[i];
    meshes_.at(&mesh) = LinearBvh(mesh.triangles.size(), {mesh.bounds.low, mesh.bounds.high},
                                  [&](uint32_t triangle) { return triangle_box(mesh, triangle); });
  });
  top_ = LinearBvh(instances_.size(), bounds,
                   [&](uint32_t i) { return object_bounds(objects[instances_[i].object]); });
}

std::optional<ProbeHit> ProbeTracer::trace(ProbeRay ray, const Filter& counts) const {
  std::optional<ProbeHit> nearest;
  int steps = 4096;
  top_.traverse(ray, steps, [&](uint32_t index) {
    const Instance& instance = instances_[index];
    ProbeRay local{transform_point(instance.to_object, ray.origin),
                   transform_vector(instance.to_object, ray.direction), ray.reach};
    meshes_.at(instance.mesh).traverse(local, steps, [&](uint32_t triangle) {
      std::optional<ProbeHit> hit = intersect_triangle(*instance.mesh, triangle, local);
      if (!hit) return;
      hit->object = instance.object;
      if (!counts(*hit)) return;
      nearest = hit;
      ray.reach = local.reach = hit->distance;
    });
  });
  return nearest;
}

}  // namespace raykiln
