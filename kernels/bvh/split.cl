// Builds a binary BVH level by level, with spatial splits (Stich, Friedrich and Dietrich 2009). A block of
// RK_TEAM threads splits each node. Its references keep their order, so the tree's shape is the same in every
// run, though the nodes' numbers are not. Every thread reaches every barrier.
#include <bvh/bins.h>

#define RK_TEAM_WORDS (RK_TEAM / 32)
/// A plane's number takes the place of the last bits of its cost, so that one minimum finds the best.
#define RK_PLANE_MASK 127u
#define RK_NO_PLANE 0xffffffffu

kernel void make_references(global const RkTriangle* triangles, global const RkVertex* vertices,
                            global const uint* primitives, uint count, global RkBinaryNode* references) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const RkBuildMesh mesh = {triangles, vertices};
  const RkCorners corners = rk_corners_of(mesh, primitives[i]);
  references[i] = rk_binary_node(
      rk_box(fmin(corners.a, fmin(corners.b, corners.c)), fmax(corners.a, fmax(corners.b, corners.c))), 0u,
      primitives[i]);
}

/// `boxes` gets the bounds of the references, and then those of their centres.
RK_INLINE void measure_node(global const RkBinaryNode* references, uint count, RK_LOCAL int* boxes) {
  if (get_local_id(0) < 2) rk_clear_shared_box(boxes + RK_BOX_WORDS * get_local_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  RkBox bounds = rk_no_box(), centres = rk_no_box();
  for (uint i = get_local_id(0); i < count; i += RK_TEAM) {
    const RkBox box = rk_box_of(references + i);
    bounds = rk_box_union(bounds, box);
    centres = rk_box_union(centres, rk_box(rk_box_centre(box), rk_box_centre(box)));
  }
  rk_grow_shared_box(boxes, bounds);
  rk_grow_shared_box(boxes + RK_BOX_WORDS, centres);
  barrier(CLK_LOCAL_MEM_FENCE);
}

/// With a `count` of 0 it finds nothing.
RK_INLINE RkSplit find_split(global const RkBinaryNode* references, uint count, uint room, RkBuildMesh mesh,
                             RkBinGrid grid, bool is_spatial, RK_LOCAL int* bins, RK_LOCAL uint* best) {
  const int planes = count > 0u ? 3 * grid.count : 0, own = get_local_id(0);
  for (int i = own; i < planes; i += RK_TEAM) {
    RK_LOCAL int* bin = rk_bin(bins, i / grid.count, i % grid.count);
    rk_clear_shared_box(bin);
    bin[RK_BIN_ENTRIES] = bin[RK_BIN_EXITS] = 0;
  }
  if (own == 0) *best = RK_NO_PLANE;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Cutting is slow, so a small node spreads its axes over the threads too.
  for (uint i = own; i < (is_spatial ? 3u * count : count); i += RK_TEAM) {
    if (is_spatial)
      rk_bin_pieces(bins, grid, rk_box_of(references + i / 3u), mesh, references[i / 3u].primitive, i % 3u);
    else
      rk_bin_centre(bins, grid, rk_box_of(references + i));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = own; i < planes; i += RK_TEAM) {
    const RkSplit split = rk_split_at(bins, grid, i, is_spatial, room);
    if (split.bin > 0) atomic_min(best, (as_uint(split.cost) & ~RK_PLANE_MASK) | (uint)i);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  RkSplit split = {grid, rk_no_box(), rk_no_box(), 0u, 0u, 0, 0, is_spatial, RK_FAR};
  if (*best != RK_NO_PLANE) split = rk_split_at(bins, grid, (int)(*best & RK_PLANE_MASK), is_spatial, room);
  barrier(CLK_LOCAL_MEM_FENCE);
  return split;
}

/// The reference's part on each side, or an empty box. One that crosses a spatial split is cut, unless
/// it is cheaper to keep it whole on one side. The bins decide, so that neither side gets more than they
/// counted.
RK_INLINE RkSides settle(const RkSplit* split, RkBuildMesh mesh, RkBox box, uint primitive,
                         bool is_in_first_half) {
  bool goes_left = split->bin == 0 ? is_in_first_half
                                   : rk_bin_of(split->grid, split->is_spatial ? box.low : rk_box_centre(box),
                                               split->axis) < split->bin;
  if (split->is_spatial && goes_left && rk_bin_of(split->grid, box.high, split->axis) >= split->bin) {
    const float left_area = rk_box_area(split->left), right_area = rk_box_area(split->right);
    const float extra_if_left =
        (rk_box_area(rk_box_union(split->left, box)) - left_area) * (float)split->left_count - right_area;
    const float extra_if_right =
        (rk_box_area(rk_box_union(split->right, box)) - right_area) * (float)split->right_count - left_area;
    goes_left = extra_if_left < extra_if_right;
    if (fmin(extra_if_left, extra_if_right) >= 0.0f) {
      const RkCorners corners = rk_corners_of(mesh, primitive);
      const RkSides cut =
          rk_cut_triangle(&corners, &box, split->axis, rk_bin_plane(split->grid, split->axis, split->bin));
      if (!rk_is_empty(cut.left) && !rk_is_empty(cut.right)) return cut;
      goes_left = rk_is_empty(cut.right);
    }
  }
  const RkSides whole = {goes_left ? box : rk_no_box(), goes_left ? rk_no_box() : box};
  return whole;
}

/// `flags` has a bit for each thread. Returns how many earlier threads have theirs set, and adds all to
/// `total`.
RK_INLINE uint rank_in_team(RK_LOCAL const uint* flags, uint* total) {
  const uint own = get_local_id(0);
  uint rank = popcount(flags[own / 32u] & ((1u << own % 32u) - 1u));
  for (uint word = 0u; word < RK_TEAM_WORDS; ++word) {
    const uint count = popcount(flags[word]);
    rank += word < own / 32u ? count : 0u;
    *total += count;
  }
  return rank;
}

/// The left side fills the task's places from the bottom, and the right from the top, so neither needs to
/// know the other's count. Returns both counts.
RK_INLINE uint2 partition(RkSplitTask task, const RkSplit* split, RkBuildMesh mesh,
                          global const RkBinaryNode* references, global RkBinaryNode* target,
                          RK_LOCAL uint* flags) {
  const uint own = get_local_id(0);
  uint lefts = 0u, rights = 0u;
  for (uint first = 0u; first < task.count; first += RK_TEAM) {
    if (own < 2 * RK_TEAM_WORDS) flags[own] = 0u;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint i = first + own;
    RkSides sides = {rk_no_box(), rk_no_box()};
    const uint primitive = i < task.count ? references[i].primitive : 0u;
    if (i < task.count)
      sides = settle(split, mesh, rk_box_of(references + i), primitive, i < task.count / 2u);
    const RkBox left = sides.left, right = sides.right;
    if (!rk_is_empty(left)) atomic_or(flags + own / 32u, 1u << own % 32u);
    if (!rk_is_empty(right)) atomic_or(flags + RK_TEAM_WORDS + own / 32u, 1u << own % 32u);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint bottom = task.begin + lefts, top = task.limit - 1u - rights;
    const uint left_rank = rank_in_team(flags, &lefts),
               right_rank = rank_in_team(flags + RK_TEAM_WORDS, &rights);
    if (!rk_is_empty(left)) target[bottom + left_rank] = rk_binary_node(left, 0u, primitive);
    if (!rk_is_empty(right)) target[top - right_rank] = rk_binary_node(right, 0u, primitive);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  return make_uint2(lefts, rights);
}

typedef struct {
  global RkBinaryNode *references, *nodes;
  global RkSplitTask *large_tasks, *small_tasks;
  global RkBuildCounts* counts;
} NextLevel;

RK_INLINE void queue_node(NextLevel next, RkSplitTask task) {
  if (task.count == 1u)
    next.nodes[task.node] = next.references[task.first];
  else if (task.count > RK_SMALL_NODE)
    next.large_tasks[atomic_inc(&next.counts->large_tasks)] = task;
  else
    next.small_tasks[atomic_inc(&next.counts->small_tasks)] = task;
}

RK_INLINE void queue_children(NextLevel next, RkSplitTask task, RkBox bounds, uint2 sides) {
  if (sides.x == 0u || sides.y == 0u) {
    // All of it was kept whole on one side, so it tries again with an object split.
    const RkSplitTask again = {
        task.node, task.begin, task.limit, sides.x > 0u ? task.begin : task.limit - sides.y, task.count, 0u};
    queue_node(next, again);
    return;
  }
  const uint children = atomic_add(&next.counts->nodes, 2u),
             spare = task.limit - task.begin - sides.x - sides.y;
  const uint middle = task.begin + sides.x + (uint)((ulong)spare * sides.x / (sides.x + sides.y));
  next.nodes[task.node] = rk_binary_node(bounds, children, RK_NONE);
  const RkSplitTask left = {children, task.begin, middle, task.begin, sides.x, 1u};
  const RkSplitTask right = {children + 1u, middle, task.limit, task.limit - sides.y, sides.y, 1u};
  queue_node(next, left);
  queue_node(next, right);
}

/// Spatial splits are tried where an object split's sides overlap by more than `min_overlap`.
kernel RK_BLOCK(RK_TEAM, 1024 / RK_TEAM) void split_nodes(
    global const RkTriangle* triangles, global const RkVertex* vertices, global const RkSplitTask* tasks,
    global const RkBinaryNode* source, int depth, float min_overlap, global RkBinaryNode* target,
    global RkBinaryNode* nodes, global RkSplitTask* large_tasks, global RkSplitTask* small_tasks,
    global RkBuildCounts* counts) {
  RK_LOCAL_ARRAY(int, boxes, 2 * RK_BOX_WORDS);
  RK_LOCAL_ARRAY(int, bins, RK_ALL_BIN_WORDS);
  RK_LOCAL_ARRAY(uint, best, 1);
  RK_LOCAL_ARRAY(uint, flags, 2 * RK_TEAM_WORDS);
  const RkBuildMesh mesh = {triangles, vertices};
  const RkSplitTask task = tasks[get_group_id(0)];
  global const RkBinaryNode* references = source + task.first;
  const uint room = task.limit - task.begin,
             count = depth < RK_FREE_DEPTH && task.count > 2u ? task.count : 0u;

  measure_node(references, task.count, boxes);
  const RkBox bounds = rk_shared_box(boxes);
  const RkBinGrid centres =
      rk_bin_grid(rk_shared_box(boxes + RK_BOX_WORDS), (int)min((uint)RK_MAX_BINS, 3u + count / 2u));
  RkSplit split = find_split(references, count, room, mesh, centres, false, bins, best);

  RkBox overlap = bounds;
  if (split.bin > 0) overlap = rk_box_overlap(split.left, split.right);
  const bool tries_space =
      task.may_split_space && room > count && !rk_is_empty(overlap) && rk_box_area(overlap) > min_overlap;
  const RkSplit by_space = find_split(references, tries_space ? count : 0u, room, mesh,
                                      rk_bin_grid(bounds, count > 1024u ? 32
                                                          : count > 32u ? 16
                                                                        : 8),
                                      true, bins, best);
  if (by_space.bin > 0 && (split.bin == 0 || by_space.cost < split.cost)) split = by_space;

  const uint2 sides = partition(task, &split, mesh, references, target, flags);
  const NextLevel next = {target, nodes, large_tasks, small_tasks, counts};
  if (get_local_id(0) == 0) queue_children(next, task, bounds, sides);
}
