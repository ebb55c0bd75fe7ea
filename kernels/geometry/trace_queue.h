#pragma once

#include <geometry/traversal.h>

// Persistent warps (Aila and Laine 2009): a warp keeps taking rays from a queue, so that its lanes stay
// busy though their rays differ in length. Without warp votes a "warp" is one thread.

#define RK_IDLE_LANES_TO_REFILL 8
#define RK_LANES_TO_TEST_LEAVES 8
/// Rays claimed with one atomic.
#define RK_RAYS_PER_CLAIM (RK_WARP_SIZE * 2)

#define RK_TRACING_KERNEL RK_BLOCK(RK_WAVEFRONT_BLOCK, RK_TRACE_BLOCKS)

typedef struct {
  global const float4* origins;     ///< w is 1 if a shadow ray passes thin dielectrics, and otherwise the caller's.
  global const float4* directions;  ///< w is the reach of a shadow ray, and otherwise the caller's.
  uint size;
  global uint* taken;

  // Closest hits go here.
  global float4* hits;  ///< Distance, u, v, primitive.
  global uint* hit_instances;

  // A shadow ray that gets through adds its light's xyz to the sum that its w names.
  global const float4* lights;
  global float4* sums;
} RkRayQueue;

RK_INLINE float4 rk_pack_hit(RkHit hit) {
  return make_float4(hit.distance, hit.u, hit.v, as_float(hit.primitive));
}

RK_INLINE void rk_store_result(const RkRayQueue* queue, uint index, const RkTraversal* traversal, int query) {
  const RkHit hit = traversal->hit;
  if (query != RK_ANY) {
    queue->hits[index] = rk_pack_hit(hit);
    if (RK_HAS_INSTANCES) queue->hit_instances[index] = hit.instance;
  } else if (!rk_is_hit(hit)) {
    const float4 light = queue->lights[index];
    queue->sums[as_uint(light.w)] += rk_float4(rk_xyz(light) * rk_passed_channels(traversal), 0.0f);
  }
}

RK_INLINE void rk_trace_queue(const RkScene* scene, const RkRayQueue* queue, int query) {
  RkStackEntry stack[RK_STACK_SIZE];
  RkTraversal traversal;
  traversal.at = RK_REF_DONE;
  uint index = RK_NONE;
  // The warp's claim runs from here to the next multiple of RK_RAYS_PER_CLAIM.
  uint next = 0u;

  for (;;) {
    const bool idle = traversal.at == RK_REF_DONE;
    if (idle && index != RK_NONE) {
      rk_store_result(queue, index, &traversal, query);
      index = RK_NONE;
    }
    const uint idle_lanes = rk_ballot(idle);
    if (next < queue->size) {
      if (next % RK_RAYS_PER_CLAIM == 0u) {
        if (rk_lane() == 0) next = atomic_add(queue->taken, (uint)RK_RAYS_PER_CLAIM);
        next = rk_broadcast(next, 0);
      }
      const uint end = min(next - next % RK_RAYS_PER_CLAIM + RK_RAYS_PER_CLAIM, queue->size);
      const uint mine = next + popcount(idle_lanes & ((1u << rk_lane()) - 1u));
      if (idle && mine < end) {
        index = mine;
        const float4 origin = queue->origins[index], direction = queue->directions[index];
        const RkRay ray = rk_ray(rk_xyz(origin), rk_xyz(direction), query == RK_ANY ? direction.w : RK_FAR);
        rk_begin_traversal(scene, &traversal, ray);
        rk_begin_stack(&traversal, stack, query);
        traversal.passes_thin_dielectrics = query == RK_ANY && origin.w == 1.0f;
      }
      next = min(next + popcount(idle_lanes), end);
    } else if (popcount(idle_lanes) == RK_WARP_SIZE) {
      return;
    }

    const int fewest_busy = next < queue->size ? max(RK_WARP_SIZE - RK_IDLE_LANES_TO_REFILL, 0) : 0;
    for (;;) {
      const bool at_node = rk_at_node(&traversal), busy = traversal.at != RK_REF_DONE;
      const int node_lanes = popcount(rk_ballot(at_node)), busy_lanes = popcount(rk_ballot(busy));
      if (busy_lanes <= fewest_busy) break;
      // Lanes at leaves wait for company, since the whole warp pays for a triangle test.
      const int leaf_lanes = busy_lanes - node_lanes;
      if (at_node || (busy && leaf_lanes >= min(RK_LANES_TO_TEST_LEAVES, node_lanes))) {
        const RkRecord record = rk_load_record(scene, traversal.at >> RK_KIND_BITS);
        const bool chosen =
            at_node ? rk_visit_node(&traversal, record, query) : rk_visit_leaf(scene, &traversal, record, query);
        if (!chosen) rk_pop(&traversal, query);
      }
    }
  }
}
