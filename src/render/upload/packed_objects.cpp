#include "render/upload/packed_objects.h"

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
  void add(const PackedGeometry::TreeRoot& root, const dmat4& transform, uint32_t object,
           uint32_t first_slot) {
    if (root.bounds.empty()) return;
    WorldBox box;
    for (int corner = 0; corner < 8; ++corner) box.grow(transform * dvec4(root.bounds.corner(corner), 1));
    // A ray is rounded on its way into the instance.
    const double slack = 1e-6 * max_component(glm::max(abs(box.low), abs(box.high)));
    // An animation can send an object beyond the range of floats.
    if (!(slack < 1e24)) return;
    boxes_.push_back({box.low - slack, box.high + slack});
    RkInstance& instance =
        instances_.emplace_back(RkInstance{{}, root.record << RK_KIND_BITS, object, first_slot, {}});
    copy_rows(inverse(transform), instance.to_object);
    deepest_ = std::max(deepest_, root.stack_depth);
  }

  bvh::Tree build() const {
    bvh::Tree tree = bvh::build_instance_tree(boxes_);
    for (size_t record = 0; record < tree.records.size(); ++record)
      if (tree.primitives[record] != RK_NONE)
        std::memcpy(&tree.records[record], &instances_[tree.primitives[record]], sizeof(RkInstance));
    tree.stack_depth += 1 + deepest_;
    return tree;
  }

 private:
  std::vector<Box> boxes_;
  std::vector<RkInstance> instances_;
  int deepest_ = 0;
};

void check_stack(int depth) {
  if (depth >= RK_STACK_SIZE)
    throw Error("the scene's tree needs a stack of {} entries; the limit is {}", depth + 1, RK_STACK_SIZE);
}

}  // namespace

size_t top_record_room(const Scene& scene, const GeometryPlan& plan) {
  // Two for an instance and at most one for a node, with the merged tree as one more instance.
  return plan.shared.empty() ? 0 : 3 * (scene.objects.size() - plan.merged.size() + 1);
}

PackedObjects pack_objects(const Scene& scene, const PackedGeometry& geometry,
                           std::span<const PackedGeometry::TreeRoot> shared_roots) {
  const GeometryPlan& plan = geometry.plan;
  PackedObjects packed;
  packed.first_triangles.assign(scene.objects.size(), RK_NONE);
  packed.instanced.resize(scene.objects.size());
  for (size_t i = 0; i < plan.merged.size(); ++i)
    packed.first_triangles[plan.merged[i].object] = geometry.first_merged_triangles[i];
  const std::vector<uint32_t> shared_parts = shared_parts_of(scene, plan);

  InstanceList instances;
  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const dmat4 transform = traced_transform(object, plan.origin);
    copy_rows(transform,
              packed.objects.emplace_back(RkObject{{}, RK_NONE, is_mirroring(transform), {}}).to_world);
    if (object.visible && packed.first_triangles[i] == RK_NONE) {
      const size_t part = shared_parts[i];
      // An animation hides an object by scaling it to nothing.
      if (is_invertible(transform)) instances.add(shared_roots[part], transform, i, packed.slots.size());
      packed.first_triangles[i] = geometry.first_shared_triangles[part];
      packed.instanced[i] = true;
    }
    packed.slots.insert(packed.slots.end(), object.materials.begin(), object.materials.end());
  }

  if (plan.shared.empty()) {
    check_stack(geometry.merged_root.stack_depth);
    return packed;
  }
  instances.add(geometry.merged_root, dmat4(1), RK_NONE, 0);
  bvh::Tree top = instances.build();
  check_stack(top.stack_depth);
  packed.top_records = std::move(top.records);
  packed.root = geometry.records.size() << RK_KIND_BITS;
  return packed;
}

}  // namespace raykiln
