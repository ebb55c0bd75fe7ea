#pragma once

#include "render/upload/packed_geometry.h"

namespace raykiln {

/// Where the objects are and what they are made of: all that moving an instance has to upload again.
struct PackedObjects {
  std::vector<RkObject> objects;
  std::vector<uint32_t> slots;
  std::vector<uint32_t> first_triangles;  ///< For each object; RK_NONE where it is hidden.
  std::vector<bool> instanced;
  /// The tree over the instances, which follows the geometry's records. Empty where there are none.
  std::vector<bvh::Record> top_records;
  uint32_t root = 0;  ///< A reference.
};

PackedObjects pack_objects(const Scene& scene, const PackedGeometry& geometry);

}  // namespace raykiln
