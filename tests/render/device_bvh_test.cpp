#include "render/upload/device_bvh.h"

#include <algorithm>

#include "support/bvh_checks.h"
#include "support/devices.h"

namespace raykiln {
namespace {

class DeviceBvh : public DeviceTest {
 protected:
  /// Every other triangle is of a slot that is cut out.
  static std::optional<bvh::Bvh> build(const std::vector<bvh::Triangle>& corners, bool deforms = false) {
    std::vector<RkTriangle> triangles;
    std::vector<RkVertex> vertices;
    for (uint32_t i = 0; i < corners.size(); ++i) {
      triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2, i % 2});
      for (const vec3 corner : corners[i]) vertices.push_back({corner});
    }
    ProgramCache programs(device());
    constexpr uint32_t marks[] = {0, RK_SLOT_CUTOUT};
    auto built = build_bvh_on_device(programs, {triangles, vertices, marks, deforms});
    if (!built) return built;
    for (const bvh::Record& record : built->records) {
      const RkLeafTriangle& leaf = record.triangle;
      built->primitives.push_back(leaf.mark == RK_LEAF_MARK ? leaf.primitive : RK_NONE);
      if (leaf.mark != RK_LEAF_MARK) continue;
      EXPECT_EQ((bvh::Triangle{leaf.a, leaf.b, leaf.c}), corners.at(leaf.primitive));
      EXPECT_EQ(leaf.slot, leaf.primitive % 2 ? 1 | RK_SLOT_CUTOUT : 0);
    }
    return built;
  }
};
RAYKILN_ON_EVERY_DEVICE(DeviceBvh);

/// The summed areas of the boxes that a ray may enter, each by what it costs there.
double traversal_cost(const bvh::Bvh& built) {
  double cost = 0;
  for (size_t record = 0; record < built.records.size(); ++record)
    for (int child = 0; child < 4 && built.primitives[record] == RK_NONE; ++child) {
      const RkNode& node = built.records[record].node;
      const WorldBox box = bvh::child_box(node, child);
      const uint32_t kind = node.children >> (8 * child) & RK_KIND_MASK;
      const dvec3 size = box.empty() ? dvec3(0) : box.size();
      cost += (size.x * size.y + size.y * size.z + size.z * size.x) *
              (kind == RK_KIND_NODE ? 1 : RK_TRIANGLE_COST * kind);
    }
  return cost;
}

TEST_P(DeviceBvh, IsWholeRepeatableAndAsGoodAsTheHosts) {
  const auto triangles = bvh::triangle_soup(3000);
  const bvh::Bvh built = build(triangles).value_or(bvh::Bvh()), again = build(triangles).value_or(bvh::Bvh()),
                 hosts = bvh::build_triangle_bvh(triangles);
  ASSERT_FALSE(built.records.empty());
  bvh::expect_every_point_found(built, triangles);
  EXPECT_GT(built.primitives.size() - std::ranges::count(built.primitives, RK_NONE), triangles.size() + 100)
      << "no spatial splits were made";
  EXPECT_LT(traversal_cost(built), 1.02 * traversal_cost(hosts));
  EXPECT_TRUE(
      std::ranges::equal(std::as_bytes(std::span(built.records)), std::as_bytes(std::span(again.records))));
  EXPECT_EQ(built.bounds.low, hosts.bounds.low);
  EXPECT_EQ(built.bounds.high, hosts.bounds.high);
}

TEST_P(DeviceBvh, HoldsEachTriangleOfADeformingMeshOnce) {
  auto triangles = bvh::triangle_soup(1000);
  for (size_t i = 0; i < triangles.size(); i += 7) triangles[i].fill(triangles[i][0]);
  const bvh::Bvh built = build(triangles, true).value_or(bvh::Bvh());
  for (uint32_t i = 0; i < triangles.size(); ++i) ASSERT_EQ(std::ranges::count(built.primitives, i), 1) << i;
  bvh::expect_every_point_found(built, triangles);
}

TEST_P(DeviceBvh, CopesWithAwkwardInput) {
  const vec3 x(1, 0, 0), y(0, 1, 0), zero(0);
  const bvh::Triangle flat{zero, x, x * 2.0f}, sound{zero, x, y};
  EXPECT_FALSE(build({flat, sound}));
  EXPECT_EQ(build({flat, sound, sound}).value_or(bvh::Bvh()).primitives,
            (std::vector<uint32_t>{RK_NONE, 1, 2}));

  const std::vector<bvh::Triangle> stacked(600, {zero, x, vec3(0, 1, 1)});
  const bvh::Bvh built = build(stacked).value_or(bvh::Bvh());
  ASSERT_FALSE(built.records.empty());
  bvh::expect_every_point_found(built, std::span(stacked).first(3));

  const auto nested = [](float growth) {
    std::vector<bvh::Triangle> triangles;
    for (int i = -1000; i < 1000; ++i) {
      const float size = std::pow(growth, float(i));
      triangles.push_back({vec3(size), vec3(2 * size, size, size), vec3(size, 2 * size, size)});
    }
    return triangles;
  };
  const bvh::Bvh deep = build(nested(1.005f)).value_or(bvh::Bvh());
  ASSERT_FALSE(deep.records.empty());
  bvh::expect_every_point_found(deep, nested(1.005f));
  EXPECT_FALSE(build(nested(1.03f))) << "it is too deep for a ray's stack";
}

}  // namespace
}  // namespace raykiln
