#pragma once

#include <functional>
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

/// A child comes after its parent. From `root` on lies a top that may have replaced the first one, and its
/// lowest nodes have their children before it.
struct BinaryBvh {
  std::unique_ptr<BinaryNode[]> nodes;
  uint32_t size = 0, root = 0;
};

// The rules that both builders follow.
bool can_be_hit(const Triangle& triangle);
/// How many copies spatial splits may add.
size_t spare_references(size_t triangles);
/// Spatial splits are tried where an object split's sides overlap by more than this area.
float min_overlap(size_t count, const std::function<Box(size_t)>& box_of);

/// Minimises the surface area heuristic, with spatial splits (Stich, Friedrich and Dietrich 2009) and
/// reinsertion. The BVH's shape does not depend on the number of threads. Below `free_depth`, nodes are
/// halved by count.
BinaryBvh build_binary_bvh(std::span<const Triangle> triangles, int free_depth = RK_FREE_DEPTH);

/// The same with object splits alone.
BinaryBvh build_binary_bvh(std::span<const Box> boxes, int free_depth = RK_FREE_DEPTH);

}  // namespace raykiln::bvh
