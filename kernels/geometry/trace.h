#pragma once

#include <geometry/traversal.h>

// One ray a thread: for camera rays on a GPU, and for users' kernels.

#if RK_GPU
/// Traverses to the end, and returns the number of records read.
RK_INLINE int rk_finish_traversal(const RkScene* scene, RkTraversal* traversal, int query) {
  RkStackEntry stack[RK_STACK_SIZE];
  rk_begin_stack(traversal, (uint*)stack, query);
  int visits = 0;
  for (; traversal->at != RK_REF_DONE; ++visits) {
    const RkRecord record = rk_load_record(scene, traversal->at >> RK_KIND_BITS);
    const bool chosen = rk_at_node(traversal) ? rk_visit_node(traversal, record, query)
                                              : rk_visit_leaf(scene, traversal, record, query);
    if (!chosen) rk_pop(traversal, query);
  }
  return visits;
}
#else
#include <geometry/vector_traversal.h>
#endif

RK_INLINE RkHit rk_trace(RkScene* scene, RkRay ray, int query) {
  RkTraversal traversal;
  rk_begin_traversal(scene, &traversal, ray);
  rk_finish_traversal(scene, &traversal, query);
  ++scene->rays;
  return query == RK_ANY ? traversal.hit : rk_found_hit(&traversal);
}

RK_INLINE RkHit rk_closest_hit(RkScene* scene, RkRay ray) { return rk_trace(scene, ray, RK_CLOSEST); }

/// Like rk_closest_hit, but it passes through the backs of single-sided materials.
RK_INLINE RkHit rk_camera_hit(RkScene* scene, RkRay ray) { return rk_trace(scene, ray, RK_FROM_CAMERA); }

RK_INLINE bool rk_occluded(RkScene* scene, RkRay ray) { return rk_is_hit(rk_trace(scene, ray, RK_ANY)); }

/// The colours that reach the end of a finished traversal's ray, each 0 or 1.
RK_INLINE float3 rk_shadow_transmittance(const RkTraversal* traversal) {
  return rk_is_hit(traversal->hit) ? rk_splat3(0.0f) : rk_passed_channels(traversal);
}

RK_INLINE float3 rk_trace_transmittance(RkScene* scene, RkRay ray) {
  RkTraversal traversal;
  rk_begin_traversal(scene, &traversal, ray);
  traversal.passes_thin_dielectrics = true;
  rk_finish_traversal(scene, &traversal, RK_ANY);
  ++scene->rays;
  return rk_shadow_transmittance(&traversal);
}

/// The nodes and triangles that finding the closest hit reads.
RK_INLINE int rk_trace_cost(RkScene* scene, RkRay ray) {
  RkTraversal traversal;
  rk_begin_traversal(scene, &traversal, ray);
  ++scene->rays;
  return rk_finish_traversal(scene, &traversal, RK_CLOSEST);
}
