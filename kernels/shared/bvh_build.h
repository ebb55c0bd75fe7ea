#pragma once

// What the host's and the device's BVH builders share.

#define RK_MAX_BINS 32
/// Where a node costs 1.
#define RK_TRIANGLE_COST 1.3f
/// Below this depth, nodes are halved by count.
#define RK_FREE_DEPTH 44
/// A node with more references than this is split by a large block of threads, and any other by a small one.
#define RK_SMALL_NODE 512u

/// A node of the binary tree. As a reference, it is a triangle, or the part of one that spatial splits have
/// left.
typedef struct RK_ALIGNED {
  RkFloat3 low;
  uint children;  ///< The first of two neighbours, or 0 in a leaf.
  RkFloat3 high;
  uint primitive;  ///< A leaf holds exactly one.
} RkBinaryNode;

/// A node that waits to be split. Its references may spread over the places from `begin` to `limit`.
typedef struct {
  uint node, begin, limit;
  uint first, count;
  uint may_split_space;
} RkSplitTask;

typedef struct {
  uint large_tasks, small_tasks, nodes;
} RkBuildCounts;

/// How a binary node's subtree is best made into four-wide nodes.
typedef struct {
  float costs[3];   ///< As at most 1, 2 and 3 children of a wide node.
  uint primitives;  ///< In it, if it is best as a leaf; otherwise more than a leaf may hold.
  uint descendants,
      stack_depth;           ///< The records below it, and the stack that a ray needs, if it is a wide node.
  uint record, first_child;  ///< Where it and its children go; RK_NONE unless it becomes a wide node.
} RkCollapsePlan;
