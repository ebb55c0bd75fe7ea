#pragma once

#include <compat/prelude.h>

// For work that the lanes of a warp share. All of them must make each call, and all get the same result.
// Without warp votes a warp is one thread, and these do nothing.

RK_INLINE float rk_warp_read(float value, int lane) { return as_float(rk_broadcast(as_uint(value), lane)); }

RK_INLINE float rk_warp_sum(float value) {
  for (int step = 1; step < RK_WARP_SIZE; step *= 2) value += rk_warp_read(value, rk_lane() ^ step);
  return value;
}

RK_INLINE float3 rk_warp_sum3(float3 value) {
  return make_float3(rk_warp_sum(value.x), rk_warp_sum(value.y), rk_warp_sum(value.z));
}

RK_INLINE uint rk_warp_min(uint value) {
  for (int step = 1; step < RK_WARP_SIZE; step *= 2)
    value = min(value, rk_broadcast(value, rk_lane() ^ step));
  return value;
}

/// The `index` that comes with the greatest key, and the least of several.
RK_INLINE uint rk_warp_best(float key, uint index) {
  float best = key;
  for (int step = 1; step < RK_WARP_SIZE; step *= 2) best = fmax(best, rk_warp_read(best, rk_lane() ^ step));
  return rk_warp_min(key < best ? 0xffffffffu : index);
}

/// This one differs by lane: it is the sum over the lanes up to this one.
RK_INLINE float rk_warp_running_sum(float value) {
  for (int step = 1; step < RK_WARP_SIZE; step *= 2) {
    const float earlier = rk_warp_read(value, max((int)rk_lane() - step, 0));
    if ((int)rk_lane() >= step) value += earlier;
  }
  return value;
}

// Sets of lanes, as rk_ballot gives them.

RK_INLINE uint rk_lanes_before(uint lanes) { return popcount(lanes & ((1u << rk_lane()) - 1u)); }

RK_INLINE int rk_first_lane(uint lanes) { return popcount(~lanes & (lanes - 1u)); }

/// The one that has `rank` others before it.
RK_INLINE int rk_nth_lane(uint lanes, uint rank) {
  int lane = 0;
  RK_UNROLL
  for (int step = RK_WARP_SIZE / 2; step > 0; step /= 2)
    if ((uint)popcount(lanes & ((1u << (lane + step)) - 1u)) <= rank) lane += step;
  return lane;
}
