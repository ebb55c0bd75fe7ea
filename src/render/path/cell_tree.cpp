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

void grow_cells(CellTree& tree, size_t node, std::span<RkTrainingPoint> points, size_t max_points,
                int depth) {
  if (points.size() > max_points && depth < deepest_cell) {
    const CellSplit split = choose_cell_split(points);
    const auto is_below = [&](const RkTrainingPoint& point) { return split.is_below(point); };
    const size_t above = points.end() - std::partition(points.begin(), points.end(), is_below);
    if (above > 0 && above < points.size()) {
      const uint32_t children = tree.nodes.size();
      tree.nodes.resize(children + 2);
      tree.nodes[node] = {split.place, children << 3 | split.axis};
      grow_cells(tree, children, points.first(points.size() - above), max_points, depth + 1);
      grow_cells(tree, children + 1, points.last(above), max_points, depth + 1);
      return;
    }
  }
  tree.nodes[node] = {0, tree.cells++ << 3 | RK_CELL_LEAF};
}

}  // namespace

CellTree build_cell_tree(std::span<RkTrainingPoint> points, size_t max_points) {
  CellTree tree;
  tree.nodes.resize(1);
  grow_cells(tree, 0, points, max_points, 0);
  return tree;
}

}  // namespace raykiln
