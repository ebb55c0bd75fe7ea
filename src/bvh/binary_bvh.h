#pragma once

#include <memory>

#include "bvh/bvh.h"

namespace raykiln::bvh {

struct BinaryNode {
  vec3 low;
  uint32_t children;  ///< The first of two neighbours, or 0 in a leaf.
  vec3 high;
  uint32_t primitive;  ///< A leaf holds exactly one.

  bool is_leaf() const { return children == 0; }
  Box box() const { return {low, high}; }
};

/// The root is node 0, and a child comes after its parent.
struct BinaryBvh {
  std::unique_ptr<BinaryNode[]> nodes;
  uint32_t size = 0;
};

/// Minimises the surface area heuristic, with spatial splits (Stich, Friedrich and Dietrich 2009). The
/// BVH's shape does not depend on the number of threads. Below `free_depth`, nodes are halved by count.
BinaryBvh build_binary_bvh(std::span<const Triangle> triangles, int free_depth = 44);

/// The same with object splits alone.
BinaryBvh build_binary_bvh(std::span<const Box> boxes, int free_depth = 44);

}  // namespace raykiln::bvh
