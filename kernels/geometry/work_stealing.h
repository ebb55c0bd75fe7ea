#pragma once

#include <geometry/traversal.h>
#include <math/warp.h>

// A ray that grazes a wall takes twenty times the usual steps, and a launch lasts until its last ray ends. So
// once a warp has few rays left, its idle lanes take subtrees off their stacks. The lane that owns a ray
// still judges every intersection. The query is RK_QUEUED or RK_ANY.

RK_INLINE float3 rk_warp_read3(float3 v, int lane) {
  return make_float3(rk_warp_read(v.x, lane), rk_warp_read(v.y, lane), rk_warp_read(v.z, lane));
}

/// Each idle lane that `may_help` takes the top entry of another's stack, with its ray. Returns the owner of
/// the ray that this lane now has.
RK_INLINE int rk_steal_subtrees(RkTraversal* traversal, uint* stack, bool may_help, int owner, int query) {
  const bool is_busy = traversal->at != RK_REF_DONE;
  const uint entry = is_busy ? traversal->top[-1] : RK_REF_DONE;
  const bool offers = entry != RK_REF_DONE && entry != RK_REF_LEAVE_INSTANCE, asks = may_help && !is_busy;
  const uint victims = rk_ballot(offers), thieves = rk_ballot(asks);
  if (victims == 0u || thieves == 0u) return owner;
  if (offers && rk_lanes_before(victims) < (uint)popcount(thieves)) --traversal->top;

  const uint rank = rk_lanes_before(thieves);
  const bool steals = asks && rank < (uint)popcount(victims);
  const int source = steals ? rk_nth_lane(victims, rank) : rk_lane();
  RkRayFrame* ray = &traversal->ray;
  ray->origin = rk_warp_read3(ray->origin, source);
  ray->inverse = rk_warp_read3(ray->inverse, source);
  ray->shear = rk_warp_read3(ray->shear, source);
  ray->axis = (int)rk_broadcast((uint)ray->axis, source);
  if (RK_HAS_INSTANCES) {
    traversal->origin = rk_warp_read3(traversal->origin, source);
    traversal->direction = rk_warp_read3(traversal->direction, source);
    traversal->instance = rk_broadcast(traversal->instance, source);
  }
  const uint stolen = rk_broadcast(entry, source);
  if (steals) {
    traversal->at = stolen;
    rk_begin_stack(traversal, stack, query);
  }
  return (int)rk_broadcast((uint)owner, source);
}

/// An intersection that its ray's owner has yet to judge.
typedef struct {
  RkIntersection isect;
  uint leaf;  ///< The triangle's reference, or RK_REF_DONE if there is none.
  uint instance;
} RkCandidate;

RK_INLINE RkCandidate rk_step_for_candidate(const RkScene* scene, RkTraversal* traversal, int query) {
  RkCandidate found = {{0.0f, 0.0f, 0.0f, false}, RK_REF_DONE, traversal->instance};
  if (traversal->at == RK_REF_DONE) return found;
  const RkRecord record = rk_load_record(scene, traversal->at >> RK_KIND_BITS);
  bool chosen;
  if (rk_at_node(traversal)) {
    chosen = rk_visit_node(traversal, record, query);
  } else if (rk_at_instance(traversal)) {
    chosen = rk_visit_instance(scene, traversal, record, query);
  } else {
    if (rk_intersect_triangle(&traversal->ray, record, traversal->hit.distance, &found.isect))
      found.leaf = traversal->at;
    chosen = rk_pass_triangle(traversal);
  }
  if (!chosen) rk_pop(traversal, query);
  return found;
}

RK_INLINE RkCandidate rk_candidate_of_lane(RkCandidate own, int lane) {
  const RkCandidate found = {
      {rk_warp_read(own.isect.distance, lane), rk_warp_read(own.isect.u, lane),
       rk_warp_read(own.isect.v, lane), rk_broadcast(own.isect.from_behind, lane) != 0u},
      rk_broadcast(own.leaf, lane),
      RK_HAS_INSTANCES ? rk_broadcast(own.instance, lane) : RK_NONE};
  return found;
}

/// Returns whether it ties with the hit so far, which it then leaves as it is.
RK_INLINE bool rk_judge_candidate(const RkScene* scene, RkTraversal* traversal, RkCandidate found,
                                  int query) {
  if (!(found.isect.distance < traversal->hit.distance)) return false;
  const RkRecord corners = rk_load_record(scene, found.leaf >> RK_KIND_BITS);
  const uint at = traversal->at, instance = traversal->instance;
  traversal->at = found.leaf;
  traversal->instance = found.instance;
  bool ties = false;
  if (query != RK_ANY && rk_ties_with_hit(traversal, found.isect.distance))
    ties = !rk_is_hit_triangle(traversal, corners);
  else if (rk_accepts_hit(scene, traversal, corners, found.isect, query))
    rk_record_hit(traversal, corners, found.isect, query);
  traversal->at = at;
  traversal->instance = instance;
  return ties;
}

/// Finishes all of a warp's traversals, and overwrites those that were done. Returns false for a ray that
/// must be traced again by itself: faces that tie could give another hit in another order.
RK_INLINE bool rk_finish_by_stealing(const RkScene* scene, RkTraversal* traversal, uint* stack, int query) {
  const bool may_help = traversal->at == RK_REF_DONE;
  int owner = rk_lane();
  bool has_tie = false;
  while (rk_ballot(traversal->at != RK_REF_DONE) != 0u) {
    owner = rk_steal_subtrees(traversal, stack, may_help, owner, query);
    const bool is_over = query == RK_ANY ? rk_is_hit(traversal->hit) : has_tie;
    const float reach = rk_warp_read(is_over ? -1.0f : traversal->hit.distance, owner);
    if (reach < 0.0f)
      traversal->at = RK_REF_DONE;
    else
      traversal->hit.distance = reach;

    const RkCandidate own = rk_step_for_candidate(scene, traversal, query);
    for (uint finders = rk_ballot(own.leaf != RK_REF_DONE); finders != 0u; finders &= finders - 1u) {
      const int finder = rk_first_lane(finders);
      const RkCandidate found = rk_candidate_of_lane(own, finder);
      if ((int)rk_broadcast((uint)owner, finder) == rk_lane())
        has_tie |= rk_judge_candidate(scene, traversal, found, query);
    }
  }
  return !has_tie;
}
