#include "render/path/cell_tree.h"

#include <algorithm>
#include <random>

#include "render/feature_switches.h"
#include "support/devices.h"

namespace raykiln {
namespace {

using CellTrees = DeviceTest;
RAYKILN_ON_EVERY_DEVICE(CellTrees);

TEST_P(CellTrees, SendEachPointToASmallCellOfItsOwnFacing) {
  std::mt19937 random(5);
  std::uniform_real_distribution<float> unit;
  std::vector<RkTrainingPoint> points(900);
  for (size_t i = 0; i < points.size(); ++i)
    points[i] = {.position = {unit(random), unit(random) * unit(random), unit(random)},
                 .normal = {0, i % 3 ? 1 : -1, 0}};
  const CellTree tree = build_cell_tree(points, 24);

  const auto kernel = device()
                          .build({.text = R"(
#include <integrator/cells.h>
kernel void find(global const RkCellNode* nodes, global const RkTrainingPoint* points, global uint* cells) {
  const RkTrainingPoint point = points[get_global_id(0)];
  cells[get_global_id(0)] = rk_find_cell(nodes, rk_float3(point.position), rk_float3(point.normal));
})",
                                  .defines = feature_switches(false)})
                          ->kernel("find");
  const auto nodes = device().upload(tree.nodes), uploaded = device().upload(points),
             found = device().create_buffer(points.size() * sizeof(uint32_t));
  kernel->set("nodes", *nodes);
  kernel->set("points", *uploaded);
  kernel->set("cells", *found);
  device().launch(*kernel, {.threads = {points.size(), 1, 1}, .block = ivec3(30, 1, 1)});

  const auto cells = found->read<uint32_t>();
  std::vector<std::vector<float>> facings(tree.cells);
  for (size_t i = 0; i < points.size(); ++i) facings.at(cells[i]).push_back(points[i].normal.y);
  for (const std::vector<float>& cell : facings) {
    ASSERT_FALSE(cell.empty());
    EXPECT_LE(cell.size(), 24u);
    EXPECT_EQ(std::ranges::count(cell, cell[0]), std::ssize(cell));
  }
}

}  // namespace
}  // namespace raykiln
