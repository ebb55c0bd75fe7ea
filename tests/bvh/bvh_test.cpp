#include "bvh/bvh.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>

#include "bvh/quantise.h"
#include "core/parallel.h"
#include "support/bvh_checks.h"

namespace raykiln::bvh {
namespace {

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
  expect_every_point_found(built, triangles);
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
