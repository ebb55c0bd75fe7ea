#pragma once

#include <gtest/gtest.h>

#include <bit>
#include <random>
#include <set>

#include "bvh/bvh.h"

namespace raykiln::bvh {

inline WorldBox child_box(const RkNode& node, int child) {
  const dvec3 origin(node.origin_x, node.origin_y, node.origin_z);
  const uvec3 low(node.low_x, node.low_y, node.low_z), high(node.high_x, node.high_y, node.high_z);
  WorldBox box;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = std::abs(std::bit_cast<float>(node.steps << (axis * RK_STEP_SHIFT)));
    box.low[axis] = origin[axis] + step * (low[axis] >> (8 * child) & 255);
    box.high[axis] = origin[axis] + step * (high[axis] >> (8 * child) & 255);
  }
  return box;
}

inline bool contains(const WorldBox& box, dvec3 point) {
  return glm::min(box.low, point) == box.low && glm::max(box.high, point) == box.high;
}

/// The primitives in all leaves whose boxes hold the point.
inline void find_point(const Bvh& built, uint32_t ref, dvec3 point, std::set<uint32_t>& found) {
  const uint32_t record = ref >> RK_KIND_BITS, kind = ref & RK_KIND_MASK;
  for (uint32_t i = 0; i < kind; ++i) found.insert(built.primitives[record + i]);
  if (kind != RK_KIND_NODE) return;
  const RkNode& node = built.records[record].node;
  for (int child = 0; child < 4; ++child)
    if (contains(child_box(node, child), point))
      find_point(built, ref + node.first_child + (node.children >> (8 * child) & 255), point, found);
}

/// Mostly small triangles, among long diagonal ones that call for spatial splits.
inline std::vector<Triangle> triangle_soup(int count) {
  std::mt19937 random(7);
  std::uniform_real_distribution<float> unit(-1, 1);
  const auto point = [&] { return vec3{unit(random), unit(random), unit(random)}; };
  std::vector<Triangle> triangles;
  for (int i = 0; i < count; ++i) {
    const vec3 corner = point();
    triangles.push_back({corner, corner + point() * 0.02f, corner + point() * (i % 50 == 0 ? 1.0f : 0.02f)});
  }
  return triangles;
}

inline void expect_every_point_found(const Bvh& built, std::span<const Triangle> triangles) {
  for (uint32_t i = 0; i < triangles.size(); ++i)
    for (const dvec2 at : {dvec2(0, 0), dvec2(0, 1), dvec2(0.5, 0.5), dvec2(0, 0.37), dvec2(0.1, 0.8)}) {
      const dvec3 a = triangles[i][0], b = triangles[i][1], c = triangles[i][2];
      std::set<uint32_t> found;
      find_point(built, 0, a + (b - a) * at.x + (c - a) * at.y, found);
      ASSERT_TRUE(found.contains(i)) << i;
    }
}

}  // namespace raykiln::bvh
