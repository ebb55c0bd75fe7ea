#pragma once

#include "render/upload/packed_geometry.h"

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

/// `shared_roots` are the geometry's, with the present bounds of the meshes that deform.
PackedObjects pack_objects(const Scene& scene, const PackedGeometry& geometry,
                           std::span<const PackedGeometry::TreeRoot> shared_roots);

/// The most records that the BVH over the scene's instances can take.
size_t top_record_room(const Scene& scene, const GeometryPlan& plan);

}  // namespace raykiln
