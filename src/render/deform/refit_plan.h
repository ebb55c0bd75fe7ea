#pragma once

#include "render/upload/mesh_bvh.h"

namespace raykiln {

/// The order in which kernels/deform/refit.cl visits a BVH's nodes.
struct RefitPlan {
  std::vector<uint32_t>
      nodes;  ///< Records from the root's on, by height: those with no node below come first.
  std::vector<uint32_t> height_starts;
  /// The summed area of the nodes over that of the triangles' boxes. A ray's work grows with it.
  double sah_cost = 0;
};

RefitPlan plan_refit(std::span<const bvh::Record> records, const BuildMesh& mesh);

}  // namespace raykiln
