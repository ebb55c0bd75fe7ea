#pragma once

#include <geometry/trace.h>

// Many rays a thread, which is how a CPU traces paths. One ray's steps wait on each other, on memory and on
// mispredicted branches. In a bundle, every ray that is at a node takes one step, and then every ray at a
// triangle, so the core overlaps them and each record is fetched a round ahead.

/// A GPU runs this only in tests, against its wavefront.
#define RK_BUNDLE (RK_GPU ? 2 : 64)

/// A bit for each ray of a bundle.
typedef ulong RkRaySet;

typedef struct {
  RkTraversal traversals[RK_BUNDLE];
  uint count;
} RkBundle;

RK_INLINE RkTraversal* rk_add_ray(RkScene* scene, RkBundle* bundle, RkRay ray) {
  RkTraversal* traversal = bundle->traversals + bundle->count++;
  rk_begin_traversal(scene, traversal, ray);
  ++scene->rays;
  return traversal;
}

#if RK_GPU

RK_INLINE void rk_finish_bundle(const RkScene* scene, RkBundle* bundle, int query, RkRaySet from_camera) {
  for (uint i = 0; i < bundle->count; ++i)
    rk_finish_traversal(scene, bundle->traversals + i, from_camera >> i & 1u ? RK_FROM_CAMERA : query);
}

#else

#include <geometry/bundle_steps.h>

RK_INLINE uint rk_take_ray(RkRaySet* rays) {
  const uint index = 63u - (uint)clz(*rays);
  *rays ^= (RkRaySet)1 << index;
  return index;
}

/// The rays that are under way, by their next step.
typedef struct {
  RkRaySet at_nodes, at_leaves;
} RkRound;

RK_INLINE void rk_schedule_step(const RkScene* scene, RkRound* round, uint ray, uint at) {
  global const float4* record = rk_record_at(scene, at >> RK_KIND_BITS);
  rk_prefetch(record);
  rk_prefetch(record + 2);
  const uint kind = at & RK_KIND_MASK;
  round->at_nodes |= (RkRaySet)(kind == RK_KIND_NODE) << ray;
  round->at_leaves |= (RkRaySet)(kind - 1u < RK_REF_DONE - 1u) << ray;
}

RK_INLINE void rk_finish_bundle(const RkScene* scene, RkBundle* bundle, int query, RkRaySet from_camera) {
  RkVectorStack stacks[RK_BUNDLE];
  long sizes[RK_BUNDLE];
  RkRound next = {0, 0};
  for (uint i = 0; i < bundle->count; ++i) {
    stacks[i].refs[0] = RK_REF_DONE;
    sizes[i] = 1;
    rk_schedule_step(scene, &next, i, bundle->traversals[i].at);
  }
  while (next.at_nodes | next.at_leaves) {
    RkRound now = next;
    next.at_nodes = next.at_leaves = 0;
    while (now.at_nodes) {
      const uint i = rk_take_ray(&now.at_nodes), j = now.at_nodes ? rk_take_ray(&now.at_nodes) : i;
      const RkBundleRay a = {bundle->traversals + i, stacks + i, sizes + i},
                        b = {bundle->traversals + j, stacks + j, sizes + j};
      rk_step_nodes(scene, a, b, query);
      rk_schedule_step(scene, &next, i, a.traversal->at);
      rk_schedule_step(scene, &next, j, b.traversal->at);
    }
    while (now.at_leaves) {
      const uint i = rk_take_ray(&now.at_leaves);
      const RkBundleRay ray = {bundle->traversals + i, stacks + i, sizes + i};
      rk_step_leaf(scene, ray,
                   query == RK_ANY         ? RK_ANY
                   : from_camera >> i & 1u ? RK_FROM_CAMERA
                                           : RK_CLOSEST);
      rk_schedule_step(scene, &next, i, ray.traversal->at);
    }
  }
}

#endif

/// The rays in `from_camera` pass through the backs of single-sided materials.
RK_NOINLINE void rk_find_closest(const RkScene* scene, RkBundle* bundle, RkRaySet from_camera) {
  rk_finish_bundle(scene, bundle, RK_CLOSEST, from_camera);
}

RK_NOINLINE void rk_find_any(const RkScene* scene, RkBundle* bundle) {
  rk_finish_bundle(scene, bundle, RK_ANY, 0);
}
