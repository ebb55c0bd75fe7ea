#include "render/path/cell_tree.h"

#include <algorithm>
#include <array>

namespace raykiln {
namespace {

/// A cell is split by facing where a part of its normals varies by more than this.
constexpr double max_normal_variance = 0.06;
constexpr int deepest_cell = 32;

struct CellSplit {
  uint32_t axis;
  float place;

  bool is_below(const RkTrainingPoint& point) const {
    return (axis & 4 ? point.normal : point.position)[int(axis & 3)] < place;
  }
};

/// At the mean, which unlike the median never falls within a wall that lies along an axis.
CellSplit choose_cell_split(std::span<const RkTrainingPoint> points) {
  const dvec3 first(points[0].position);
  std::array<dvec3, 2> mean{}, variance{};
  for (const RkTrainingPoint& point : points) {
    const std::array values{dvec3(point.position) - first, dvec3(point.normal)};
    for (int i = 0; i < 2; ++i) {
      mean[i] += values[i];
      variance[i] += values[i] * values[i];
    }
  }
  for (int i = 0; i < 2; ++i) {
    mean[i] /= double(points.size());
    variance[i] = variance[i] / double(points.size()) - mean[i] * mean[i];
  }
  mean[0] += first;
  // Large cells are split by place first, or foliage would use up all the splits.
  const bool by_normal = points.size() < 1024 && max_component(variance[1]) > max_normal_variance;
  const dvec3 spread = variance[by_normal];
  const int axis = spread.x > spread.y && spread.x > spread.z ? 0 : spread.y > spread.z ? 1 : 2;
  return {uint32_t(axis + 4 * by_normal), float(mean[by_normal][axis])};
}

/// The points below a split, and those above it. Where they are not split, all are below.
struct Halves {
  CellSplit split{0, INFINITY};
  std::array<std::span<RkTrainingPoint>, 2> points;
};

Halves halve(std::span<RkTrainingPoint> points, size_t max_points, int depth) {
  if (points.size() > max_points && depth < deepest_cell) {
    const CellSplit split = choose_cell_split(points);
    const auto is_below = [&](const RkTrainingPoint& point) { return split.is_below(point); };
    const size_t below = std::partition(points.begin(), points.end(), is_below) - points.begin();
    if (below > 0 && below < points.size()) return {split, {points.first(below), points.subspan(below)}};
  }
  return {.points = {points}};
}

void grow_cells(CellTree& tree, size_t index, std::span<RkTrainingPoint> points, size_t max_points,
                int depth) {
  const Halves halves = halve(points, max_points, depth);
  if (halves.points[1].empty()) {
    tree.nodes[index].link = tree.cells++ << RK_CELL_CHILD_SHIFT | RK_CELL_LEAF;
    return;
  }
  const uint32_t children = tree.nodes.size();
  // Those that no point can reach stay leaves of the first cell.
  tree.nodes.resize(children + 4, {.link = RK_CELL_LEAF});
  RkCellNode node{{halves.split.place}, children << RK_CELL_CHILD_SHIFT | halves.split.axis};
  for (uint32_t half = 0; half < 2; ++half) {
    const Halves quarters = halve(halves.points[half], max_points, depth + 1);
    node.splits[1 + half] = quarters.split.place;
    node.link |= quarters.split.axis << (1 + half) * RK_CELL_AXIS_BITS;
    for (uint32_t quarter = 0; quarter < 2 && !quarters.points[quarter].empty(); ++quarter)
      grow_cells(tree, children + 2 * half + quarter, quarters.points[quarter], max_points, depth + 2);
  }
  tree.nodes[index] = node;
}

}  // namespace

CellTree build_cell_tree(std::span<RkTrainingPoint> points, size_t max_points) {
  CellTree tree;
  tree.nodes.resize(1);
  grow_cells(tree, 0, points, max_points, 0);
  return tree;
}

}  // namespace raykiln
