// Collapses a binary BVH to the four-wide one of least cost, by the dynamic programme of Ylitie, Karras and
// Laine (2017), and lays it out depth first. Each launch does the nodes from `first` to `end`, of which none
// is below another.
#include <bvh/quantise.h>
#include <bvh/references.h>

typedef struct {
  global const RkBinaryNode* nodes;
  global RkCollapsePlan* plans;
} Tree;

/// Of nodes, or of primitives.
typedef struct {
  uint items[4];
  int size;
} IndexList;

RK_INLINE bool is_leaf(Tree tree, uint index) { return tree.plans[index].primitives <= RK_LEAF_TRIANGLES; }

/// The cost of a node's two subtrees in `slots` children. `taken` gets how many of them the first takes.
RK_INLINE float best_share(Tree tree, uint children, int slots, int* taken) {
  float best = tree.plans[children].costs[0] + tree.plans[children + 1u].costs[slots - 2];
  *taken = 1;
  for (int first = 2; first < slots; ++first) {
    const float cost =
        tree.plans[children].costs[first - 1] + tree.plans[children + 1u].costs[slots - first - 1];
    if (cost < best) *taken = first;
    best = fmin(best, cost);
  }
  return best;
}

/// Those that the node has if it is a wide one.
RK_INLINE IndexList wide_children(Tree tree, uint root) {
  IndexList found = {{0u, 0u, 0u, 0u}, 0};
  // The waiting nodes have four slots among them.
  uint2 waiting[4];
  waiting[0] = make_uint2(root, 4u);
  for (int top = 1; top > 0;) {
    --top;
    const uint index = waiting[top].x, children = tree.nodes[index].children;
    const int slots = (int)waiting[top].y;
    if (children == 0u || slots == 1 ||
        (slots < 4 && tree.plans[index].costs[slots - 1] >= tree.plans[index].costs[0])) {
      found.items[found.size++] = index;
      continue;
    }
    int taken;
    best_share(tree, children, slots, &taken);
    waiting[top++] = make_uint2(children + 1u, slots - taken);
    waiting[top++] = make_uint2(children, taken);
  }
  return found;
}

/// Each once, though spatial splits may have left several pieces of it.
RK_INLINE IndexList leaf_primitives(Tree tree, uint root) {
  IndexList found = {{0u, 0u, 0u, 0u}, 0}, waiting = {{root, 0u, 0u, 0u}, 1};
  while (waiting.size > 0) {
    const RkBinaryNode node = tree.nodes[waiting.items[--waiting.size]];
    if (node.children != 0u) {
      waiting.items[waiting.size++] = node.children + 1u;
      waiting.items[waiting.size++] = node.children;
      continue;
    }
    bool is_new = true;
    for (int i = 0; i < found.size; ++i) is_new = is_new && found.items[i] != node.primitive;
    if (is_new) found.items[found.size++] = node.primitive;
  }
  return found;
}

RK_INLINE uint own_records(Tree tree, uint index) {
  return is_leaf(tree, index) ? (uint)leaf_primitives(tree, index).size : 1u;
}

/// From the bottom up.
kernel void plan_nodes(global const RkBinaryNode* nodes, global RkCollapsePlan* plans, uint first, uint end,
                       uint root) {
  const uint index = first + get_global_id(0);
  if (index >= end) return;
  const Tree tree = {nodes, plans};
  const uint children = nodes[index].children;
  const float area = rk_box_area(rk_box_of(nodes + index)), leaf_cost = area * RK_TRIANGLE_COST;
  // The root has the first record, and its children follow.
  RkCollapsePlan plan = {{leaf_cost, leaf_cost, leaf_cost}, 1u, 0u, 0u, index == root ? 0u : RK_NONE, 1u};
  if (children != 0u) {
    int taken;
    const uint primitives = plans[children].primitives + plans[children + 1u].primitives;
    const float as_node = area + best_share(tree, children, 4, &taken),
                as_leaf = leaf_cost * (float)primitives;
    const bool becomes_leaf = primitives <= RK_LEAF_TRIANGLES && as_leaf <= as_node;
    plan.primitives = becomes_leaf ? primitives : RK_LEAF_TRIANGLES + 1u;
    plan.costs[0] = becomes_leaf ? as_leaf : as_node;
    plan.costs[1] = fmin(plan.costs[0], best_share(tree, children, 2, &taken));
    plan.costs[2] = fmin(plan.costs[0], best_share(tree, children, 3, &taken));

    const IndexList wide = wide_children(tree, index);
    for (int i = 0; i < wide.size; ++i) {
      const uint child = wide.items[i];
      plan.descendants += own_records(tree, child) + (is_leaf(tree, child) ? 0u : plans[child].descendants);
      plan.stack_depth = max(plan.stack_depth, 3u + (is_leaf(tree, child) ? 0u : plans[child].stack_depth));
    }
  }
  plans[index] = plan;
}

/// Shadow rays take children in this order: the likeliest to stop them, for what it costs to find out.
RK_INLINE float shadow_priority(Tree tree, uint index) {
  return rk_box_area(rk_box_of(tree.nodes + index)) / fmax(tree.plans[index].costs[0], 1e-30f);
}

RK_INLINE void sort_for_shadows(Tree tree, IndexList* list) {
  for (int i = 1; i < list->size; ++i)
    for (int k = i;
         k > 0 && shadow_priority(tree, list->items[k]) > shadow_priority(tree, list->items[k - 1]); --k) {
      const uint larger = list->items[k];
      list->items[k] = list->items[k - 1];
      list->items[k - 1] = larger;
    }
}

/// Returns its kind.
RK_INLINE uint write_leaf(Tree tree, uint index, RkBuildMesh mesh, global const uint* slot_marks,
                          global uint4* rows) {
  const IndexList primitives = leaf_primitives(tree, index);
  for (int i = 0; i < primitives.size; ++i) {
    const uint primitive = primitives.items[i], slot = mesh.triangles[primitive].slot;
    const RkCorners corners = rk_corners_of(mesh, primitive);
    rows[3 * i] = rk_record_row(corners.a, primitive);
    rows[3 * i + 1] = rk_record_row(corners.b, slot | slot_marks[slot]);
    rows[3 * i + 2] = rk_record_row(corners.c, RK_LEAF_MARK);
  }
  return (uint)primitives.size;
}

/// From the top down. A slot's mark is RK_SLOT_CUTOUT or 0.
kernel void write_nodes(global const RkBinaryNode* nodes, global RkCollapsePlan* plans, uint first, uint end,
                        global const RkTriangle* triangles, global const RkVertex* vertices,
                        global const uint* slot_marks, global uint4* records) {
  const uint index = first + get_global_id(0);
  if (index >= end || plans[index].record == RK_NONE) return;
  const Tree tree = {nodes, plans};
  const RkBuildMesh mesh = {triangles, vertices};
  const uint record = plans[index].record, first_child = plans[index].first_child;
  IndexList wide = wide_children(tree, index);
  sort_for_shadows(tree, &wide);

  RkBox boxes[4], all = rk_no_box();
  // Rounding can let a very distant ray into a missing child, so it repeats a leaf where there is one.
  uint next = first_child, links = 0u, stand_in = 0u;
  for (int i = 0; i < 4; ++i) {
    boxes[i] = rk_no_box();
    uint link = stand_in;
    if (i < wide.size) {
      const uint child = wide.items[i];
      boxes[i] = rk_box_of(nodes + child);
      all = rk_box_union(all, boxes[i]);
      const uint kind = is_leaf(tree, child)
                            ? write_leaf(tree, child, mesh, slot_marks, records + 3 * (size_t)next)
                            : RK_KIND_NODE;
      link = (next - first_child) << RK_KIND_BITS | kind;
      if (kind == RK_KIND_NODE)
        plans[child].record = next;
      else
        stand_in = link;
      next += max(kind, 1u);
    }
    links |= link << (8 * i);
  }
  for (int i = 0; i < wide.size; ++i) {
    if (is_leaf(tree, wide.items[i])) continue;
    plans[wide.items[i]].first_child = next;
    next += plans[wide.items[i]].descendants;
  }
  global uint4* node = records + 3 * (size_t)record;
  node[1] = make_uint4(0u, 0u, 0u, (first_child - record) << RK_KIND_BITS);
  node[2] = make_uint4(0u, 0u, 0u, links);
  rk_quantise_node(node, all, boxes, wide.size);
}
