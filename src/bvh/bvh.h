#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/box.h"
#include "core/kernel_types.h"

namespace raykiln::bvh {

using Triangle = std::array<vec3, 3>;

/// A ray's stack holds entries of the instances' BVH and of one mesh's, and two marks.
inline constexpr int instance_stack = 48, mesh_stack = RK_STACK_SIZE - instance_stack - 2;

union Record {
  RkNode node;
  RkLeafTriangle triangle;
};

/// A four-wide BVH in the layout of kernels/shared/bvh.h, with its root first. The records of leaves
/// are zero, for the caller to fill.
struct Bvh {
  std::vector<Record> records;
  /// For each record, the primitive that belongs there, or RK_NONE. A split triangle is named many times.
  std::vector<uint32_t> primitives;
  Box bounds;
  int stack_depth = 0;  ///< The most entries that a ray can push.
};

/// Leaves are runs of triangles, a record each. Triangles that no ray can hit are left out.
Bvh build_triangle_bvh(std::span<const Triangle> triangles);

/// The same over the triangles' boxes, for a mesh that will deform: each is in exactly one leaf.
Bvh build_refittable_bvh(std::span<const Box> boxes);

/// Leaves are instances, two records each.
Bvh build_instance_bvh(std::span<const Box> boxes);

}  // namespace raykiln::bvh
