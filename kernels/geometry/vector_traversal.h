#pragma once

#include <geometry/traversal.h>

// A lone ray's way through the BVH on a CPU. Its cost is mostly in mispredicted branches and in waiting for
// memory, so a node takes no branch: its children are sorted in one vector, and the stack is pruned after a
// hit instead of at each pop.

/// A node writes four entries, however many it keeps.
typedef struct {
  uint refs[RK_STACK_SIZE + 4], keys[RK_STACK_SIZE + 4];
} RkVectorStack;

/// As signed numbers, which puts RK_MISSED last.
RK_INLINE int4 rk_descending(int4 keys) {
  keys = (int4)(max(keys, keys.yxwz).xz, min(keys, keys.yxwz).yw).xzyw;
  keys = (int4)(max(keys, keys.zwxy).xy, min(keys, keys.zwxy).zw);
  return (int4)(max(keys, keys.xzyw).xy, min(keys, keys.xzyw).zw);
}

/// Goes to the nearest child that the ray meets, or else to the top of the stack. Returns the stack's size.
RK_INLINE long rk_descend(const RkScene* scene, RkTraversal* traversal, RkVectorStack* stack, long size,
                          int query) {
  const RkRecord node = rk_load_record(scene, traversal->at >> RK_KIND_BITS);
  const uint base = traversal->at + rk_node_first_child(node), waiting = stack->refs[size - 1];
  uint4 keys = rk_child_keys(&traversal->ray, node, traversal->hit.distance);
  const int4 missed = as_int4(keys) < 0;
  // Shadow rays take the children in the builder's order.
  if (query == RK_ANY) keys = (keys & 0xffu) | (uint4)(0x000u, 0x100u, 0x200u, 0x300u) | as_uint4(missed);
  const uint4 pairs = min(keys, keys.zwxy);
  const uint nearest = min(pairs, pairs.yxwz).x;
  const uint4 sorted = as_uint4(rk_descending(as_int4(keys)));
  vstore4(base + (sorted & 0xffu), 0, stack->refs + size);
  if (query != RK_ANY) vstore4(sorted, 0, stack->keys + size);
  const uint none = (uint)((int)nearest >> 31);
  traversal->at = ((base + (nearest & 0xffu)) & ~none) | (waiting & none);
  const int4 halves = missed + missed.zwxy;
  return size + 3 + (halves + halves.yxwz).x;
}

/// Drops the boxes that lie beyond the hit.
RK_INLINE long rk_prune(RkVectorStack* stack, long size, float distance) {
  long kept = 1;
  for (long i = 1; i < size; ++i) {
    const uint key = stack->keys[i];
    stack->refs[kept] = stack->refs[i];
    stack->keys[kept] = key;
    kept += !rk_is_beyond(key, distance);
  }
  return kept;
}

/// Returns whether the traversal is over.
RK_INLINE bool rk_visit_triangles(const RkScene* scene, RkTraversal* traversal, int query) {
  while (rk_visit_triangle(scene, traversal, rk_load_record(scene, traversal->at >> RK_KIND_BITS), query))
    if (query == RK_ANY && traversal->at == RK_REF_DONE) return true;
  return false;
}

/// Takes the traversal past the instance, or the end of one, that it is at. Returns the stack's size.
RK_INLINE long rk_change_space(const RkScene* scene, RkTraversal* traversal, RkVectorStack* stack,
                               long size) {
  if (traversal->at == RK_REF_LEAVE_INSTANCE) {
    traversal->ray = rk_ray_frame(traversal->origin, traversal->direction);
    traversal->at = stack->refs[size - 1];
    return size - 1;
  }
  rk_enter_instance(scene, traversal, rk_load_record(scene, traversal->at >> RK_KIND_BITS));
  stack->refs[size] = RK_REF_LEAVE_INSTANCE;
  stack->keys[size] = 0u;
  return size + 1;
}

RK_INLINE void rk_prefetch_children(const RkScene* scene, uint node) {
  const uint first = node + rk_node_first_child(rk_load_record(scene, node >> RK_KIND_BITS));
  global const float4* children = rk_record_at(scene, first >> RK_KIND_BITS);
  RK_UNROLL
  for (int line = 0; line < 4; ++line) rk_prefetch(children + 4 * line);
}

/// Traverses to the end, and returns the number of records read.
RK_INLINE int rk_finish_traversal(const RkScene* scene, RkTraversal* traversal, int query) {
  RkVectorStack stack;
  stack.refs[0] = RK_REF_DONE;
  long size = 1;
  for (int visits = 0;;) {
    for (; rk_at_node(traversal); ++visits) {
      rk_prefetch_children(scene, traversal->at);
      size = rk_descend(scene, traversal, &stack, size, query);
    }
    const uint kind = traversal->at & RK_KIND_MASK;
    if (kind == RK_REF_DONE) return visits;
    if (RK_HAS_INSTANCES && kind >= RK_KIND_INSTANCE) {
      visits += kind == RK_KIND_INSTANCE;
      size = rk_change_space(scene, traversal, &stack, size);
      continue;
    }
    const float reach = traversal->hit.distance;
    visits += kind;
    if (rk_visit_triangles(scene, traversal, query)) return visits;
    if (query != RK_ANY && traversal->hit.distance < reach)
      size = rk_prune(&stack, size, traversal->hit.distance);
    traversal->at = stack.refs[--size];
  }
}
