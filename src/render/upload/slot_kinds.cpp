#include "render/upload/slot_kinds.h"

#include <algorithm>

#include "render/upload/mesh_shape.h"
#include "render/upload/packed_materials.h"

namespace raykiln {
namespace {

/// Calls `visit(object index, slot, material)` for the visible objects.
template <class Visit>
void for_each_slot(const Scene& scene, Visit visit) {
  for (uint32_t i = 0; i < scene.objects.size(); ++i)
    for (uint32_t slot = 0; scene.objects[i].visible && slot < scene.objects[i].materials.size(); ++slot)
      visit(i, slot, scene.materials[scene.objects[i].materials[slot]]);
}

bool is_inward_shell(const Object& object, uint32_t slot, const Material& material) {
  if (!is_culled(material) || material.is_emissive()) return false;
  const Shape shape = local_shape(object, slot);
  return shape.volume < 0 && shape.openness() < 0.1;
}

/// A model fills most of its outline shell, but furniture fills little of a room. A thin model fills less,
/// which is allowed where the shell looks like ink.
double min_filled_share(const Material& material) {
  const bool is_dark = max_component(material.base_color) < 0.05f;
  return material.unlit || is_dark ? 0.1 : 0.5;
}

/// The volumes of the scene's outward-facing parts.
class Contents {
 public:
  explicit Contents(const Scene& scene) {
    for_each_slot(scene, [&](uint32_t index, uint32_t slot, const Material&) {
      if (const Shape shape = placed_shape(scene.objects[index], slot); shape.volume > 0)
        parts_.push_back(shape);
    });
    std::ranges::sort(parts_, {}, left_of);
  }

  /// Of those that lie within the shell's box, give or take a fiftieth of it. A part as large as the shell is
  /// the outside of the same wall.
  double volume_within(const Shape& shell) const {
    const WorldBox& box = shell.bounds;
    const dvec3 low = box.low - box.size() / 50.0, high = box.high + box.size() / 50.0;
    double volume = 0;
    for (auto part = std::ranges::lower_bound(parts_, low.x, {}, left_of);
         part != parts_.end() && left_of(*part) <= high.x; ++part)
      if (part->volume < -shell.volume && all(greaterThanEqual(part->bounds.low, low)) &&
          all(lessThanEqual(part->bounds.high, high)))
        volume += part->volume;
    return volume;
  }

 private:
  static double left_of(const Shape& shape) { return shape.bounds.low.x; }

  std::vector<Shape> parts_;
};

}  // namespace

SlotKinds classify_slots(const Scene& scene) {
  SlotKinds kinds;
  std::optional<Contents> contents;
  for_each_slot(scene, [&](uint32_t index, uint32_t slot, const Material& material) {
    const Object& object = scene.objects[index];
    if (is_pane_glass(material) && !object.mesh->deforms()) {
      if (const float thickness = pane_thickness(object, slot); thickness > 0)
        kinds[{index, slot}] = {RK_SLOT_PANE, thickness};
    } else if (is_inward_shell(object, slot, material)) {
      if (!contents) contents.emplace(scene);
      const Shape shell = placed_shape(object, slot);
      if (contents->volume_within(shell) > min_filled_share(material) * -shell.volume)
        kinds[{index, slot}] = {RK_SLOT_OUTLINE};
    }
  });
  return kinds;
}

}  // namespace raykiln
