#pragma once

#include <math/random.h>
#include <shared/reservoir_data.h>

// Weighted reservoir sampling by exponential keys (Efraimidis and Spirakis 2006). Only integer sums and
// maxima are used, so the result does not depend on the order in which threads arrive. Weights should be
// within a factor of a million of 1.

#define RK_RESERVOIR_UNIT 1048576.0f

/// `random` is 32 random bits.
RK_INLINE void rk_add_to_sum(global RkReservoir* reservoir, float weight, uint random) {
  const ulong amount = (ulong)(fmin(weight * RK_RESERVOIR_UNIT, 1e15f) + rk_unit_float(random));
  const uint low = (uint)amount;
  const uint high = (uint)(amount >> 32) + (atomic_add(&reservoir->sum_low, low) > ~low ? 1u : 0u);
  if (high != 0u) atomic_add(&reservoir->sum_high, high);
}

/// Of two equal keys the higher index wins, so indices must be unrelated to what the items are.
RK_INLINE void rk_add_to_reservoir(global RkReservoir* reservoir, uint index, float weight, uint random) {
  rk_add_to_sum(reservoir, weight, rk_hash(random));
  const float key = 16.0f * log2(weight / -log2(rk_unit_float(random) * 0.999999f + 1e-9f)) + 512.0f;
  atomic_max(&reservoir->winner, (uint)fmin(fmax(key, 1.0f), 1023.0f) << RK_RESERVOIR_INDEX_BITS | index);
}

RK_INLINE float rk_reservoir_sum(RkReservoir reservoir) {
  return ((float)reservoir.sum_high * 4294967296.0f + (float)reservoir.sum_low) * (1.0f / RK_RESERVOIR_UNIT);
}

RK_INLINE uint rk_reservoir_winner(RkReservoir reservoir) {
  return reservoir.winner & (RK_RESERVOIR_ITEMS - 1u);
}
