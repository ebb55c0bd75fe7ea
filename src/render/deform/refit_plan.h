#pragma once

#include "bvh/bvh.h"
#include "render/upload/geometry_plan.h"

namespace raykiln {

/// The order in which kernels/deform/refit.cl visits a BVH's nodes.
struct RefitPlan {
  std::vector<uint32_t>
      nodes;  ///< Records from the root's on, by height: those with no node below come first.
  std::vector<uint32_t> height_starts;
  /// The summed area of the nodes over that of the triangles' boxes. A ray's work grows with it.
  double sah_cost = 0;
};

struct RefittableBvh {
  bvh::Bvh bvh;  ///< Its triangles have no corners until the first refit.
  RefitPlan plan;
};

/// Holds every triangle once, even those that have no area now.
RefittableBvh build_refittable_bvh(const MeshPart& part, uint32_t first_triangle,
                                   std::span<const vec3> positions);

}  // namespace raykiln
