#pragma once

#include <geometry/walk.h>

// One ray a thread: for camera rays on a GPU, and for users' kernels.

#if RK_GPU
/// Walks to the end, and returns the number of records read.
RK_INLINE int rk_finish_walk(const RkScene* scene, RkWalk* walk, int query) {
  RkStackEntry stack[RK_STACK_SIZE];
  rk_begin_stack(walk, stack, query);
  int visits = 0;
  for (; walk->at != RK_REF_DONE; ++visits) {
    const RkRecord record = rk_load_record(scene, walk->at >> RK_KIND_BITS);
    const bool chosen =
        rk_at_node(walk) ? rk_visit_node(walk, record, query) : rk_visit_leaf(scene, walk, record, query);
    if (!chosen) rk_pop(walk, query);
  }
  return visits;
}
#else
#include <geometry/vector_walk.h>
#endif

RK_INLINE RkHit rk_trace(RkScene* scene, RkRay ray, int query) {
  RkWalk walk;
  rk_begin_walk(scene, &walk, ray);
  rk_finish_walk(scene, &walk, query);
  ++scene->rays;
  return walk.hit;
}

RK_INLINE RkHit rk_closest_hit(RkScene* scene, RkRay ray) { return rk_trace(scene, ray, RK_CLOSEST); }

/// Like rk_closest_hit, but it passes through the backs of single-sided materials.
RK_INLINE RkHit rk_camera_hit(RkScene* scene, RkRay ray) { return rk_trace(scene, ray, RK_FROM_CAMERA); }

RK_INLINE bool rk_occluded(RkScene* scene, RkRay ray) { return rk_is_hit(rk_trace(scene, ray, RK_ANY)); }

/// The colours that reach the end of a finished walk's ray, each 0 or 1.
RK_INLINE float3 rk_colors_through(const RkWalk* walk) {
  return rk_is_hit(walk->hit) ? rk_splat3(0.0f) : rk_colors_left(walk);
}

RK_INLINE float3 rk_transparency(RkScene* scene, RkRay ray, bool passes_panes) {
  RkWalk walk;
  rk_begin_walk(scene, &walk, ray);
  walk.passes_panes = passes_panes;
  rk_finish_walk(scene, &walk, RK_ANY);
  ++scene->rays;
  return rk_colors_through(&walk);
}

/// The nodes and triangles that finding the closest hit reads.
RK_INLINE int rk_trace_cost(RkScene* scene, RkRay ray) {
  RkWalk walk;
  rk_begin_walk(scene, &walk, ray);
  ++scene->rays;
  return rk_finish_walk(scene, &walk, RK_CLOSEST);
}
