#pragma once

#include <map>

#include "core/kernel_types.h"
#include "scene/scene.h"

namespace raykiln {

/// The fields of RkSlot that come from the shape of its triangles.
struct SlotKind {
  uint32_t kind = RK_SLOT_PLAIN;
  float pane_thickness = 0;

  bool operator==(const SlotKind&) const = default;
};

/// By object and slot. Plain slots are left out.
using SlotKinds = std::map<std::pair<uint32_t, uint32_t>, SlotKind>;

/// Finds the panes and the outline shells, which shadow rays pass.
SlotKinds classify_slots(const Scene& scene);

}  // namespace raykiln
