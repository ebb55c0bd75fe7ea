#include "render/upload/packed_objects.h"

#include <algorithm>
#include <cstring>
#include <glm/matrix.hpp>

#include "core/error.h"

namespace raykiln {
namespace {

void copy_rows(const dmat4& transform, float4* rows) {
  const dmat4 transposed = transpose(transform);
  for (int row = 0; row < 3; ++row) rows[row] = transposed[row];
}

class InstanceList {
 public:
  void add(const PackedGeometry::TreeRoot& root, const dmat4& transform, uint32_t object, const float4* to_object) {
    if (root.bounds.empty()) return;
    WorldBox box;
    for (int corner = 0; corner < 8; ++corner) box.grow(transform * dvec4(root.bounds.corner(corner), 1));
    // A ray is rounded on its way into the instance.
    const double slack = 1e-6 * max_component(glm::max(abs(box.low), abs(box.high)));
    // An animation can send an object beyond the range of floats.
    if (!(slack < 1e24)) return;
    boxes_.push_back({box.low - slack, box.high + slack});
    RkInstance& instance =
        instances_.emplace_back(RkInstance{{}, root.record << RK_KIND_BITS, object, {}});
    std::copy_n(to_object, 3, instance.to_object);
    deepest_ = std::max(deepest_, root.stack_depth);
  }

  bvh::Bvh build() const {
    bvh::Bvh top = bvh::build_instance_bvh(boxes_);
    for (size_t record = 0; record < top.records.size(); ++record)
      if (top.primitives[record] != RK_NONE)
        std::memcpy(&top.records[record], &instances_[top.primitives[record]], sizeof(RkInstance));
    top.stack_depth += 1 + deepest_;
    return top;
  }

 private:
  std::vector<Box> boxes_;
  std::vector<RkInstance> instances_;
  int deepest_ = 0;
};

void check_stack(int depth) {
  if (depth >= RK_STACK_SIZE)
    throw Error("the scene's BVH needs a stack of {} entries; the limit is {}", depth + 1, RK_STACK_SIZE);
}

}  // namespace

size_t top_record_room(const Scene& scene, const GeometryPlan& plan) {
  // Two for an instance and at most one for a node, with the merged BVH as one more instance.
  return plan.shared.empty() ? 0 : 3 * (scene.objects.size() - plan.merged.size() + 1);
}

PackedObjects pack_objects(const Scene& scene, const PackedGeometry& geometry,
                           std::span<const PackedGeometry::TreeRoot> shared_roots) {
  const GeometryPlan& plan = geometry.plan;
  PackedObjects packed;
  packed.objects.assign(scene.objects.size(), {.first_triangle = RK_NONE, .first_emitter = RK_NONE});
  packed.instanced.resize(scene.objects.size());
  for (size_t i = 0; i < plan.merged.size(); ++i)
    packed.objects[plan.merged[i].object].first_triangle = geometry.first_merged_triangles[i];
  const std::vector<uint32_t> shared_parts = shared_parts_of(scene, plan);

  InstanceList instances;
  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const dmat4 transform = traced_transform(object, plan.origin);
    RkObject& placed = packed.objects[i];
    copy_rows(transform, placed.to_world);
    placed.first_slot = packed.slots.size();
    placed.mirrored = is_mirroring(transform);
    for (const uint32_t material : object.materials) packed.slots.push_back({material, i});
    if (!object.visible || placed.first_triangle != RK_NONE) continue;
    placed.first_triangle = geometry.first_shared_triangles[shared_parts[i]];
    packed.instanced[i] = true;
    // An animation hides an object by scaling it to nothing.
    if (!is_invertible(transform)) continue;
    copy_rows(inverse(transform), placed.to_object);
    instances.add(shared_roots[shared_parts[i]], transform, i, placed.to_object);
  }

  if (plan.shared.empty()) {
    check_stack(geometry.merged_root.stack_depth);
    return packed;
  }
  const glm::mat4 identity(1);
  instances.add(geometry.merged_root, dmat4(1), RK_NONE, &identity[0]);
  bvh::Bvh top = instances.build();
  check_stack(top.stack_depth);
  packed.top_records = std::move(top.records);
  packed.root = geometry.records.size() << RK_KIND_BITS;
  return packed;
}

}  // namespace raykiln
