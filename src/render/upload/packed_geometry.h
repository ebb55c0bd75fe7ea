#pragma once

#include <mutex>

#include "render/deform/refit_plan.h"

namespace raykiln {

/// The BVHs and vertices of a plan, as the device reads them.
struct PackedGeometry {
  struct TreeRoot {
    uint32_t record = 0;
    Box bounds;
    int stack_depth = 0;
  };

  /// A shared part whose triangles and boxes a Deformer fills in.
  struct DeformingPart {
    size_t part = 0;
    uint32_t first_vertex = 0;
    uint32_t first_position = 0;  ///< Among the vertices of deforming parts.
    size_t record_room = 0;       ///< With some to spare for a BVH that is built again.
    RefitPlan refit;
  };

  GeometryPlan plan;
  std::vector<bvh::Record> records;
  std::vector<RkTriangle> triangles;
  std::vector<RkVertex> vertices;
  std::vector<RkVertexExtra> vertex_extras;

  TreeRoot merged_root;
  std::vector<TreeRoot> shared_roots;
  std::vector<uint32_t> first_merged_triangles, first_shared_triangles;  ///< For each part.
  std::vector<DeformingPart> deforming;
  size_t deforming_vertices = 0;
};

PackedGeometry pack_geometry(GeometryPlan plan);

/// Keeps the last geometry, so that a new renderer for the same models need not build its BVHs again.
class GeometryCache {
 public:
  /// Safe from any thread.
  std::shared_ptr<const PackedGeometry> get(GeometryPlan plan);

 private:
  std::mutex mutex_;
  std::shared_ptr<const PackedGeometry> last_;
};

}  // namespace raykiln
