#include "bvh/bvh.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>
#include <set>

#include "bvh/quantise.h"
#include "core/parallel.h"

namespace raykiln::bvh {
namespace {

WorldBox child_box(const RkNode& node, int child) {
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

bool contains(const WorldBox& box, dvec3 point) {
  return glm::min(box.low, point) == box.low && glm::max(box.high, point) == box.high;
}

/// The primitives in all leaves whose boxes hold the point.
void find_point(const Bvh& built, uint32_t ref, dvec3 point, std::set<uint32_t>& found) {
  const uint32_t record = ref >> RK_KIND_BITS, kind = ref & RK_KIND_MASK;
  for (uint32_t i = 0; i < kind; ++i) found.insert(built.primitives[record + i]);
  if (kind != RK_KIND_NODE) return;
  const RkNode& node = built.records[record].node;
  for (int child = 0; child < 4; ++child)
    if (contains(child_box(node, child), point))
      find_point(built, ref + node.first_child + (node.children >> (8 * child) & 255), point, found);
}

/// Mostly small triangles, among long diagonal ones that call for spatial splits.
std::vector<Triangle> triangle_soup(int count) {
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

TEST(Quantise, EnclosesBoxesTightlyAtAnyScaleAndPlace) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit(0, 1);
  for (int trial = 0; trial < 3000; ++trial) {
    const float scale = std::pow(10.0f, 16 * unit(random) - 8);
    const vec3 place(scale * std::pow(10.0f, 3 * unit(random)) * (trial % 2 ? 1.0f : -1.0f));
    const vec3 shape(1, trial % 3 ? 1 : 0, unit(random));
    std::vector<Box> boxes(1 + trial % 4);
    Box all;
    for (Box& box : boxes) {
      for (int i = 0; i < 2; ++i)
        box.grow(place + scale * shape * vec3{unit(random), unit(random), unit(random)});
      all.grow(box);
    }
    const RkNode node = quantise(boxes);
    for (size_t child = 0; child < 4; ++child) {
      const WorldBox decoded = child_box(node, child);
      ASSERT_EQ(decoded.empty(), child >= boxes.size());
      if (decoded.empty()) continue;
      ASSERT_TRUE(contains(decoded, boxes[child].low) && contains(decoded, boxes[child].high)) << trial;
      const double excess = max_component(decoded.size() - dvec3(boxes[child].size()));
      ASSERT_LT(excess, max_component(all.size()) * 0.011 + std::abs(place.x) * 1e-8) << trial;
    }
  }
}

TEST(Bvh, EveryPointOfATriangleLeadsToIt) {
  const auto triangles = triangle_soup(3000);
  const Bvh built = build_triangle_bvh(triangles);
  const size_t references =
      built.primitives.size() - std::count(built.primitives.begin(), built.primitives.end(), RK_NONE);
  EXPECT_GT(references, triangles.size() + 100) << "no spatial splits were made";
  for (uint32_t i = 0; i < triangles.size(); ++i)
    for (const dvec2 at : {dvec2(0, 0), dvec2(0, 1), dvec2(0.5, 0.5), dvec2(0, 0.37), dvec2(0.1, 0.8)}) {
      const dvec3 a = triangles[i][0], b = triangles[i][1], c = triangles[i][2];
      std::set<uint32_t> found;
      find_point(built, 0, a + (b - a) * at.x + (c - a) * at.y, found);
      ASSERT_TRUE(found.contains(i)) << i;
    }
}

TEST(Bvh, LeavesOutWhatCannotBeHit) {
  const vec3 x(1, 0, 0), y(0, 1, 0), zero(0);
  const Bvh built =
      build_triangle_bvh(std::vector<Triangle>{{zero, x, x * 2.0f}, {zero, x, y}, {zero, x, vec3(NAN)}});
  EXPECT_EQ(built.primitives, (std::vector<uint32_t>{RK_NONE, 1}));
  EXPECT_TRUE(build_triangle_bvh({}).bounds.empty());
}

TEST(Bvh, StaysWithinTheStackOnAwkwardInput) {
  std::vector<Triangle> stacked(5000, {vec3(0), vec3(1, 0, 0), vec3(0, 1, 1)}), nested;
  for (int i = 0; i < 5000; ++i) {
    const float size = std::pow(1.01f, float(i - 2500));
    nested.push_back({vec3(size), vec3(2 * size, size, size), vec3(size, 2 * size, size)});
  }
  for (const auto& triangles : {stacked, nested}) {
    std::vector<Box> boxes;
    boxes.reserve(triangles.size());
    for (const Triangle& t : triangles)
      boxes.push_back({min(min(t[0], t[1]), t[2]), max(max(t[0], t[1]), t[2])});
    EXPECT_LE(build_triangle_bvh(triangles).stack_depth + build_instance_bvh(boxes).stack_depth + 2,
              RK_STACK_SIZE);
  }
}

TEST(Bvh, DoesNotDependOnTheThreads) {
  const auto triangles = triangle_soup(40000);
  const Bvh parallel = build_triangle_bvh(triangles);
  limit_threads(1);
  const Bvh serial = build_triangle_bvh(triangles);
  ASSERT_EQ(parallel.primitives, serial.primitives);
  for (size_t i = 0; i < serial.records.size(); ++i)
    ASSERT_EQ((std::bit_cast<std::array<uint32_t, 12>>(parallel.records[i].node)),
              (std::bit_cast<std::array<uint32_t, 12>>(serial.records[i].node)));
}

}  // namespace
}  // namespace raykiln::bvh
