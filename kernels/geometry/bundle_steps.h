#pragma once

#include <geometry/vector_traversal.h>

// The steps of a ray in a CPU's bundle, where the count of instructions matters and their latency does not.
// The next reference always comes off the stack, since compilers turn a choice of two into a branch.

typedef struct {
  RkTraversal* traversal;
  RkVectorStack* stack;
  long* size;
} RkBundleRay;

RK_INLINE void rk_take_top(RkBundleRay ray, long size) {
  *ray.size = size - 1;
  ray.traversal->at = ray.stack->refs[size - 1];
}

// RK_SPREAD is the four bytes of word `w` in each half of `words`, as eight numbers.
#ifdef RK_NATIVE_CLANG
typedef uchar RkBytes __attribute__((ext_vector_type(32)));
#define RK_BYTES(words) __builtin_astype(words, RkBytes)
#define RK_WIDEN(b) b, 32, 32, 32, b + 1, 32, 32, 32, b + 2, 32, 32, 32, b + 3, 32, 32, 32
#define RK_SPREAD(words, w) \
  __builtin_astype(         \
      __builtin_shufflevector(RK_BYTES(words), (RkBytes)(0), RK_WIDEN(4 * w), RK_WIDEN(16 + 4 * w)), int8)
#define RK_TO_FLOAT8(numbers) __builtin_convertvector(numbers, float8)
#else
#define RK_SPREAD(words, w) \
  (int8)(convert_int4(as_uchar4((words).lo.s##w)), convert_int4(as_uchar4((words).hi.s##w)))
#define RK_TO_FLOAT8(numbers) convert_float8(numbers)
#endif

RK_INLINE int8 rk_pair_distances(int8 planes, float8 step, float8 start) {
  return as_int8(RK_TO_FLOAT8(planes) * step + start);
}

/// rk_child_keys for two rays, one in each half of the vectors.
RK_INLINE int8 rk_pair_keys(const RkTraversal* a, RkRecord a_node, const RkTraversal* b, RkRecord b_node) {
  const float8 corner = (float8)(a_node.x, b_node.x), low = (float8)(a_node.y, b_node.y),
               high = (float8)(a_node.z, b_node.z);
  const float8 origin = (float8)(as_float4(a->ray.origin), as_float4(b->ray.origin));
  const float8 inverse = (float8)(as_float4(a->ray.inverse), as_float4(b->ray.inverse));
  const uint4 shifts = (uint4)(0, RK_STEP_SHIFT, 2 * RK_STEP_SHIFT, 0);
  const float8 step = fabs(as_float8(as_uint8(corner).s33337777 << (uint8)(shifts, shifts))) * inverse;
  const float8 start = (corner - origin) * inverse;
  const float8 entries = as_int8(inverse) < 0 ? high : low, exits = as_int8(inverse) < 0 ? low : high;
  const int8 reach = as_int8((float8)((float4)(a->hit.distance), (float4)(b->hit.distance)));
  const int8 enter =
      max(max(rk_pair_distances(RK_SPREAD(entries, 0), step.s00004444, start.s00004444),
              rk_pair_distances(RK_SPREAD(entries, 1), step.s11115555, start.s11115555)),
          max(rk_pair_distances(RK_SPREAD(entries, 2), step.s22226666, start.s22226666), (int8)(0)));
  const int8 leave = min(min(rk_pair_distances(RK_SPREAD(exits, 0), step.s00004444, start.s00004444),
                             rk_pair_distances(RK_SPREAD(exits, 1), step.s11115555, start.s11115555)),
                         min(rk_pair_distances(RK_SPREAD(exits, 2), step.s22226666, start.s22226666), reach));
  return (enter & ~0xff) | RK_SPREAD(high, 3) | (enter > leave + RK_BOX_SLACK);
}

/// rk_descending for each half.
RK_INLINE int8 rk_pair_descending(int8 keys) {
  int8 other = keys.s10325476;
  keys = (int8)(-1, 0, -1, 0, -1, 0, -1, 0) ? max(keys, other) : min(keys, other);
  other = keys.s23016745;
  keys = (int8)(-1, -1, 0, 0, -1, -1, 0, 0) ? max(keys, other) : min(keys, other);
  other = keys.s02134657;
  return (int8)(-1, -1, 0, 0, -1, -1, 0, 0) ? max(keys, other) : min(keys, other);
}

RK_INLINE void rk_stack_children(RkBundleRay ray, long size, uint base, uint4 sorted, int misses, int query) {
  vstore4(base + (sorted & 0xffu), 0, ray.stack->refs + size);
  if (query != RK_ANY) vstore4(sorted, 0, ray.stack->keys + size);
  rk_take_top(ray, size + 4 - misses);
}

/// Takes two rays, which may be the same one, past their nodes.
RK_INLINE void rk_step_nodes(const RkScene* scene, RkBundleRay a, RkBundleRay b, int query) {
  const uint a_at = a.traversal->at, b_at = b.traversal->at;
  const long a_size = *a.size, b_size = *b.size;
  const RkRecord a_node = rk_load_record(scene, a_at >> RK_KIND_BITS);
  const RkRecord b_node = rk_load_record(scene, b_at >> RK_KIND_BITS);
  int8 keys = rk_pair_keys(a.traversal, a_node, b.traversal, b_node);
  const int8 missed = keys < 0, halves = missed + missed.s23016745, misses = -halves - halves.s10325476;
  // Shadow rays take the children in the builder's order.
  if (query == RK_ANY) keys = (keys & 0xff) | (int8)(0, 1, 2, 3, 0, 1, 2, 3) << 8 | missed;
  const uint8 sorted = as_uint8(rk_pair_descending(keys));
  rk_stack_children(a, a_size, a_at + rk_node_first_child(a_node), sorted.lo, misses.s0, query);
  rk_stack_children(b, b_size, b_at + rk_node_first_child(b_node), sorted.hi, misses.s4, query);
}

RK_INLINE float4 rk_corners_along(const RkRayFrame* ray, global const float* corners, long axis) {
  return (float4)(corners[axis], corners[4 + axis], corners[8 + axis], 0.0f) -
         ((const float*)&ray->origin)[axis];
}

/// rk_intersect_triangle, with a corner in each lane.
RK_INLINE bool rk_intersect_corners(const RkRayFrame* ray, global const float* corners, float reach,
                                    RkIntersection* isect) {
  const float4 z = rk_corners_along(ray, corners, ray->axis);
  const float4 x = fma((float4)(ray->shear.x), z, rk_corners_along(ray, corners, ray->axis == 0 ? 2 : 0));
  const float4 y = fma((float4)(ray->shear.y), z, rk_corners_along(ray, corners, ray->axis == 1 ? 2 : 1));
  const float4 product = y.yzxx * x.zxyy;
  const float4 weights = fma(x.yzxx, y.zxyy, -product) + fma(-y.yzxx, x.zxyy, product);
  int4 signs = ((weights < 0.0f) & 1) | ((weights > 0.0f) & 2);
  signs |= signs.zwxy;
  if ((signs | signs.yxwz).x == 3) return false;
  return rk_finish_intersection(ray, weights.xyz, z.xyz, reach, isect);
}

/// Takes a ray past one triangle, or into or out of an instance.
RK_INLINE void rk_step_leaf(const RkScene* scene, RkBundleRay ray, int query) {
  RkTraversal* traversal = ray.traversal;
  long size = *ray.size;
  if (RK_HAS_INSTANCES && (traversal->at & RK_KIND_MASK) >= RK_KIND_INSTANCE) {
    *ray.size = rk_change_space(scene, traversal, ray.stack, size);
    return;
  }
  const uint index = traversal->at >> RK_KIND_BITS, next = traversal->at + RK_KIND_MASK;
  RkIntersection isect;
  if (rk_intersect_corners(&traversal->ray, (global const float*)rk_record_at(scene, index),
                           traversal->hit.distance, &isect) &&
      rk_accepts_hit(scene, traversal, rk_load_record(scene, index), isect, query)) {
    rk_record_hit(traversal, rk_load_record(scene, index), isect, query);
    if (query == RK_ANY) return;
    size = rk_prune(ray.stack, size, traversal->hit.distance);
  }
  ray.stack->refs[size] = next;
  rk_take_top(ray, size + ((next & RK_KIND_MASK) != 0u));
}
