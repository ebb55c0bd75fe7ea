#pragma once

#include "render/upload/device_geometry.h"

namespace raykiln {

/// Where the objects are and what they are made of: all that moving an instance has to upload again.
struct PackedObjects {
  std::vector<RkObject> objects;  ///< `first_triangle` is RK_NONE where one is hidden.
  std::vector<RkSlot> slots;
  std::vector<bool> instanced;
  /// The BVH over the instances, which follows the geometry's records. Empty where there are none.
  std::vector<bvh::Record> top_records;
  uint32_t root = 0;  ///< A reference.
};

/// `shared_bounds` are those of the geometry's shared parts, in their present poses.
PackedObjects pack_objects(const Scene& scene, const DeviceGeometry& geometry,
                           std::span<const Box> shared_bounds);

}  // namespace raykiln
