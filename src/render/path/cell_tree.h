#pragma once

#include <span>
#include <vector>

#include "core/kernel_types.h"

namespace raykiln {

struct CellTree {
  std::vector<RkCellNode> nodes;
  uint32_t cells = 0;
};

/// Divides the points by place and by the way they face, until no cell has more than `max_points`.
CellTree build_cell_tree(std::span<RkTrainingPoint> points, size_t max_points);

}  // namespace raykiln
