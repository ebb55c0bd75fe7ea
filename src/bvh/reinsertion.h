#pragma once

#include "bvh/binary_bvh.h"

namespace raykiln::bvh {

/// The most nodes that a new top has.
inline constexpr size_t max_top_nodes = 4097;

/// A new top for a tree, breadth first. Its lowest nodes are copies of old ones, and keep their children.
struct TreeTop {
  std::vector<BinaryNode> nodes;
  std::vector<uint32_t> level_starts;  ///< And the end of the last, counted as `children` are.
};

/// Moves each of the largest nodes to where it costs least (Bittner, Hapala and Havran 2013). Those give
/// nearly all that moving every node would. `known` are the first nodes of a tree of `size`, and the result
/// is numbered to follow that tree. It depends on the tree's shape alone, and not on its numbering.
TreeTop reinsert_top(std::span<const BinaryNode> known, uint32_t size);

}  // namespace raykiln::bvh
