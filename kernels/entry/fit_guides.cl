// Turns the samples of training paths into guides.
#include <guiding/fit.h>
#include <integrator/padded_grid.h>

/// Empties each slot's reservoir into its kept sample, so that `samples` can be used again.
kernel void keep_samples(uint slots, uint salt, global RkReservoir* reservoirs,
                         global const RkGuideSample* samples, global RkGuideSample* kept) {
  const uint slot = rk_padded_id(slots);
  if (slot >= slots) return;
  global RkReservoir* reservoir =
      reservoirs + (slot / RK_GUIDE_SLOTS * RK_RESERVOIRS_PER_CELL + slot % RK_GUIDE_SLOTS);
  if (reservoir->winner == 0u) return;
  const float added = rk_reservoir_sum(*reservoir), total = kept[slot].weight + added;
  if (rk_unit_float(rk_hash(rk_hash(slot) + salt)) * total < added)
    kept[slot] = samples[rk_reservoir_winner(*reservoir)];
  kept[slot].weight = total;
  reservoir->winner = reservoir->sum_low = reservoir->sum_high = 0u;
}

/// A warp for each cell.
kernel void fit_guides(uint cells, float unit, global const RkReservoir* reservoirs,
                       global const RkReservoir* variances, global const RkGuideSample* kept,
                       global RkPathGuide* guides) {
  const uint cell = rk_padded_id(cells * RK_WARP_SIZE) / RK_WARP_SIZE;
  if (cell >= cells) return;
  float squares = 1.0f, paths = 1.0f;
  for (uint i = 0; i < RK_VARIANCE_SUMS; ++i) {
    squares += rk_reservoir_sum(variances[i]);
    paths += (float)variances[i].tag;
  }
  const RkPathGuide guide =
      rk_fit_guide(kept + cell * RK_GUIDE_SLOTS, reservoirs[cell * RK_RESERVOIRS_PER_CELL + RK_CELL_TOTALS],
                   unit, fmax(squares / paths, 0.1f));
  if (rk_lane() == 0) guides[cell] = guide;
}
