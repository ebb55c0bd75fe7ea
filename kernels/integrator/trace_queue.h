#pragma once

#include <geometry/work_stealing.h>
#include <integrator/path_sums.h>
#include <integrator/queues.h>

// Persistent warps (Aila and Laine 2009): a warp keeps taking rays from a queue, so that its lanes stay
// busy though their rays differ in length. Without warp votes a "warp" is one thread.

#define RK_IDLE_LANES_TO_REFILL 8
#define RK_LANES_TO_TEST_LEAVES 8
/// Once the queue is empty and a warp has only so many rays, its other lanes help with them.
#define RK_RAYS_TO_STEAL_FROM (RK_WARP_SIZE * 3 / 8)
/// Rays claimed with one atomic.
#define RK_RAYS_PER_CLAIM (RK_WARP_SIZE > 1 ? RK_WARP_SIZE : 2)

#define RK_TRACING_KERNEL RK_BLOCK(RK_WAVEFRONT_BLOCK, RK_TRACE_BLOCKS(RK_HAS_INSTANCES))

#define RK_ROW_POINTER(buffer, vector, type, scalar) global const float4* buffer;
#define RK_WORD_POINTER(buffer, type, scalar, initial, is_kept) global const type* buffer;
#define RK_ROW_OF_QUEUE(buffer, vector, type, scalar) , queue->buffer
#define RK_WORD_OF_QUEUE(buffer, type, scalar, initial, is_kept) , queue->buffer

typedef struct {
  uint size;
  global uint* taken;

  // The rays of paths, and where their closest hits go.
  global const float4 *origins, *directions;
  global float4* hits;
  global uint* hit_instances;

  // Or shadow rays, and the paths' sums that their light is added to.
  RkPathSums sums;
  RK_SHADOW_STATE(RK_ROW_POINTER, RK_WORD_POINTER)
} RkRayQueue;

/// Only the rows that the caller uses are read.
RK_INLINE RkShadow rk_queued_shadow(const RkRayQueue* queue, uint index) {
  return rk_load_shadow(index RK_SHADOW_STATE(RK_ROW_OF_QUEUE, RK_WORD_OF_QUEUE));
}

RK_INLINE void rk_begin_queued_ray(const RkScene* scene, const RkRayQueue* queue, uint index,
                                   RkTraversal* traversal, int query) {
  if (query != RK_ANY) {
    rk_begin_traversal(scene, traversal,
                       rk_ray(rk_xyz(rk_load_once(queue->origins + index)),
                              rk_xyz(rk_load_once(queue->directions + index)), RK_FAR));
    return;
  }
  const RkShadow shadow = rk_queued_shadow(queue, index);
  rk_begin_traversal(scene, traversal, rk_ray_of_shadow(&shadow));
  traversal->passes_thin_dielectrics = true;
}

RK_INLINE void rk_store_result(const RkScene* scene, const RkRayQueue* queue, uint index,
                               const RkTraversal* traversal, int query) {
  if (query != RK_ANY) {
    rk_store_hit(rk_found_hit(traversal), index, queue->hits, queue->hit_instances);
  } else if (!rk_is_hit(traversal->hit)) {
    const RkShadow shadow = rk_queued_shadow(queue, index);
    rk_add_passed_light(queue->sums, &shadow, rk_passed_light(scene, &shadow, rk_passed_channels(traversal)));
  }
}

RK_INLINE void rk_trace_queue(const RkScene* scene, const RkRayQueue* queue, int query) {
  uint stack[RK_STACK_SIZE];
  RkTraversal traversal;
  traversal.at = RK_REF_DONE;
  uint index = RK_NONE;
  // The warp's claim runs from here to the next multiple of RK_RAYS_PER_CLAIM. It is RK_NONE after
  // stealing, when only the rays that met a tie are left.
  uint next = 0u;

  for (;;) {
    const bool idle = traversal.at == RK_REF_DONE;
    if (idle && index != RK_NONE) {
      rk_store_result(scene, queue, index, &traversal, query);
      index = RK_NONE;
    }
    const uint idle_lanes = rk_ballot(idle);
    if (next < queue->size) {
      if (next % RK_RAYS_PER_CLAIM == 0u) {
        if (rk_lane() == 0) next = atomic_add(queue->taken, (uint)RK_RAYS_PER_CLAIM);
        next = rk_broadcast(next, 0);
      }
      const uint end = min(next - next % RK_RAYS_PER_CLAIM + RK_RAYS_PER_CLAIM, queue->size);
      const uint mine = next + rk_lanes_before(idle_lanes);
      if (idle && mine < end) {
        index = mine;
        rk_begin_queued_ray(scene, queue, index, &traversal, query);
        rk_begin_stack(&traversal, stack, query);
      }
      next = min(next + popcount(idle_lanes), end);
    } else if (popcount(idle_lanes) == RK_WARP_SIZE) {
      return;
    } else if (RK_RAYS_TO_STEAL_FROM > 0) {
      if (!rk_finish_by_stealing(scene, &traversal, stack, query)) {
        rk_begin_queued_ray(scene, queue, index, &traversal, query);
        rk_begin_stack(&traversal, stack, query);
      }
      next = RK_NONE;
    }

    const int min_busy = next < queue->size ? max(RK_WARP_SIZE - RK_IDLE_LANES_TO_REFILL, 0)
                         : next == RK_NONE  ? 0
                                            : RK_RAYS_TO_STEAL_FROM;
    for (;;) {
      const bool at_node = rk_at_node(&traversal), busy = traversal.at != RK_REF_DONE;
      const int node_lanes = popcount(rk_ballot(at_node)), busy_lanes = popcount(rk_ballot(busy));
      if (busy_lanes <= min_busy) break;
      // Lanes at leaves wait for company, since the whole warp pays for a triangle test.
      const int leaf_lanes = busy_lanes - node_lanes;
      const uint last_kind =
          leaf_lanes >= min(RK_LANES_TO_TEST_LEAVES, node_lanes) ? RK_KIND_INSTANCE : RK_KIND_NODE;
      if ((traversal.at & RK_KIND_MASK) <= last_kind) {
        const RkRecord record = rk_load_record(scene, traversal.at >> RK_KIND_BITS);
        const bool chosen = at_node ? rk_visit_node(&traversal, record, query)
                                    : rk_visit_leaf(scene, &traversal, record, query);
        if (!chosen) rk_pop(&traversal, query);
      }
    }
  }
}
