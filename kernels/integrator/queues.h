#pragma once

#include <integrator/path_state.h>
#include <math/warp.h>

// The wavefront's queues, made from the lists of shared/path_state.h.

#define RK_ROW_IN(buffer, vector, type, scalar) , global const float4* RK_RESTRICT buffer
#define RK_WORD_IN(buffer, type, scalar, initial, is_kept) , global const type* RK_RESTRICT buffer
#define RK_ROW_OUT(buffer, vector, type, scalar) , global float4* RK_RESTRICT next_##buffer
#define RK_WORD_OUT(buffer, type, scalar, initial, is_kept) , global type* RK_RESTRICT next_##buffer
#define RK_ROW_IN_NAME(buffer, vector, type, scalar) , buffer
#define RK_WORD_IN_NAME(buffer, type, scalar, initial, is_kept) , buffer
#define RK_ROW_OUT_NAME(buffer, vector, type, scalar) , next_##buffer
#define RK_WORD_OUT_NAME(buffer, type, scalar, initial, is_kept) , next_##buffer

// The parameters of a queue that is read, and of one that is written, whose names begin with `next_`. Then
// the same as arguments. Each brings its own leading comma.
#define RK_QUEUE_IN(LIST) LIST(RK_ROW_IN, RK_WORD_IN)
#define RK_QUEUE_OUT(LIST) LIST(RK_ROW_OUT, RK_WORD_OUT)
#define RK_PASS_IN(LIST) LIST(RK_ROW_IN_NAME, RK_WORD_IN_NAME)
#define RK_PASS_OUT(LIST) LIST(RK_ROW_OUT_NAME, RK_WORD_OUT_NAME)

#define RK_ROW_LOAD(buffer, vector, type, scalar)    \
  {                                                  \
    const float4 row = rk_load_once(buffer + index); \
    item.vector = rk_xyz(row);                       \
    item.scalar = as_##type(row.w);                  \
  }
#define RK_WORD_LOAD(buffer, type, scalar, initial, is_kept) \
  item.scalar = is_kept ? rk_load_once(buffer + index) : initial;
#define RK_ROW_STORE(buffer, vector, type, scalar) \
  rk_store_once(next_##buffer + index, rk_float4(item.vector, as_float(item.scalar)));
#define RK_WORD_STORE(buffer, type, scalar, initial, is_kept) \
  if (is_kept) rk_store_once(next_##buffer + index, item.scalar);

RK_INLINE RkPath rk_load_path(bool has_cells, uint index RK_QUEUE_IN(RK_PATH_STATE)) {
  RkPath item;
  RK_PATH_STATE(RK_ROW_LOAD, RK_WORD_LOAD);
  return item;
}

RK_INLINE void rk_store_path(RkPath item, bool has_cells, uint index RK_QUEUE_OUT(RK_PATH_STATE)) {
  RK_PATH_STATE(RK_ROW_STORE, RK_WORD_STORE);
}

RK_INLINE RkShadow rk_load_shadow(uint index RK_QUEUE_IN(RK_SHADOW_STATE)) {
  RkShadow item;
  RK_SHADOW_STATE(RK_ROW_LOAD, RK_WORD_LOAD);
  return item;
}

RK_INLINE void rk_store_shadow(RkShadow item, uint index RK_QUEUE_OUT(RK_SHADOW_STATE)) {
  RK_SHADOW_STATE(RK_ROW_STORE, RK_WORD_STORE);
}

// Hits are written by one kernel and read by the next, in the places of their rays.

/// The distance's sign holds `in_contact`.
RK_INLINE float4 rk_pack_hit(RkHit hit) {
  return make_float4(RK_HAS_SOLIDS && hit.in_contact ? -hit.distance : hit.distance, hit.u, hit.v,
                     as_float(hit.primitive));
}

RK_INLINE void rk_store_hit(RkHit hit, uint index, global float4* hits, global uint* instances) {
  rk_store_once(hits + index, rk_pack_hit(hit));
  if (RK_HAS_INSTANCES) instances[index] = hit.instance;
}

RK_INLINE RkHit rk_load_hit(uint index, global const float4* hits, global const uint* instances) {
  const float4 row = rk_load_once(hits + index);
  const RkHit hit = {fabs(row.x), row.y, row.z, as_uint(row.w), RK_HAS_INSTANCES ? instances[index] : RK_NONE,
                     row.x < 0.0f};
  return hit;
}

/// Places at the ends of a step's two queues, for the lanes that want them.
typedef struct {
  uint path, shadow, photon_shadow;
} RkQueuePlaces;

/// A warp waits once for both of its atomics.
RK_INLINE RkQueuePlaces rk_reserve_places(global RkQueueSizes* sizes, bool has_path, bool has_shadow,
                                          bool has_photon_shadow) {
  const uint paths = rk_ballot(has_path), shadows = rk_ballot(has_shadow),
             photons = rk_ballot(has_photon_shadow);
  uint first_path = 0u, first_shadow = 0u;
  if (rk_lane() == 0) {
    first_path = atomic_add(&sizes[1].rays, (uint)popcount(paths));
    first_shadow = atomic_add(&sizes[0].shadows, (uint)(popcount(shadows) + popcount(photons)));
  }
  first_shadow = rk_broadcast(first_shadow, 0);
  const RkQueuePlaces places = {rk_broadcast(first_path, 0) + rk_lanes_before(paths),
                                first_shadow + rk_lanes_before(shadows),
                                first_shadow + popcount(shadows) + rk_lanes_before(photons)};
  return places;
}
