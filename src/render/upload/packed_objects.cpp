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

/// The diagonal of its box, which moving and turning leave as it is.
float size_of(const Object& object) {
  const glm::dmat3 linear(object.transform);
  const dvec3 scale(length(linear[0]), length(linear[1]), length(linear[2]));
  return float(length(scale * dvec3(object.mesh->bounds.size())));
}

class InstanceList {
 public:
  void add(const PlacedGeometry& part, const Box& bounds, const dmat4& transform, uint32_t object,
           const float4* to_object) {
    if (bounds.empty()) return;
    WorldBox box;
    for (int corner = 0; corner < 8; ++corner) box.grow(transform * dvec4(bounds.corner(corner), 1));
    // A ray is rounded on its way into the instance.
    const double slack = 1e-6 * max_component(glm::max(abs(box.low), abs(box.high)));
    // An animation can send an object beyond the range of floats.
    if (!(slack < 1e24)) return;
    boxes_.push_back({box.low - slack, box.high + slack});
    RkInstance& instance =
        instances_.emplace_back(RkInstance{{}, uint32_t(part.first.record) << RK_KIND_BITS, object, {}});
    std::copy_n(to_object, 3, instance.to_object);
    deepest_ = std::max(deepest_, part.packed->stack_depth);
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

PackedObjects pack_objects(const Scene& scene, const DeviceGeometry& geometry,
                           std::span<const Box> shared_bounds) {
  const GeometryPlan& plan = geometry.plan();
  const PackedGeometry& merged = *geometry.merged();
  PackedObjects packed;
  packed.objects.assign(scene.objects.size(), {.first_triangle = RK_NONE, .first_emitter = RK_NONE});
  packed.instanced.resize(scene.objects.size());
  const auto add_slots = [&](uint32_t index) {
    packed.objects[index].first_slot = packed.slots.size();
    const Object& object = scene.objects[index];
    const float size = size_of(object);
    for (uint32_t slot = 0; slot < object.materials.size(); ++slot) {
      const auto found = plan.slot_kinds.find({index, slot});
      const SlotKind kind = found != plan.slot_kinds.end() ? found->second : SlotKind();
      packed.slots.push_back({object.materials[slot], index, kind.kind, kind.pane_thickness, size});
    }
  };
  // The merged triangles name their slots, so those come first, and stay in place when an object leaves.
  for (size_t part = 0; part < plan.merged.size(); ++part) {
    const uint32_t index = plan.merged_objects[part];
    if (index == RK_NONE) {
      packed.slots.resize(packed.slots.size() + plan.merged[part].cutouts.size());
      continue;
    }
    add_slots(index);
    packed.objects[index].first_triangle = merged.first_triangles[part];
  }

  InstanceList instances;
  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const dmat4 transform = traced_transform(object, plan.origin);
    RkObject& placed = packed.objects[i];
    copy_rows(transform, placed.to_world);
    if (is_invertible(transform)) copy_rows(inverse(transform), placed.to_object);
    placed.mirrored = is_mirroring(transform);
    const uint32_t part = plan.shared_parts[i];
    if (!object.visible || part == RK_NONE) continue;
    add_slots(i);
    placed.first_triangle = geometry.shared()[part].first.triangle;
    packed.instanced[i] = true;
    placed.is_instance = 1;
    // An animation hides an object by scaling it to nothing.
    if (!is_invertible(transform)) continue;
    instances.add(geometry.shared()[part], shared_bounds[part], transform, i, placed.to_object);
  }

  if (plan.shared.empty()) {
    check_stack(merged.stack_depth);
    return packed;
  }
  const glm::mat4 identity(1);
  instances.add({geometry.merged()}, merged.bounds, dmat4(1), RK_NONE, &identity[0]);
  bvh::Bvh top = instances.build();
  check_stack(top.stack_depth);
  packed.top_records = std::move(top.records);
  packed.root = geometry.end().record << RK_KIND_BITS;
  return packed;
}

}  // namespace raykiln
