#pragma once

#include <integrator/cells.h>
#include <math/warp.h>

// Turning what training paths see into light tables. Tallies are integers or maxima, so their order of
// arrival does not matter. All amounts of light are the luminance that a white diffuse surface would have.

#define RK_TALLY_UNIT 1024.0f
/// The share that keeps the scene's own probabilities, for light that no training path saw.
#define RK_PRIOR_SHARE 0.12f
/// A bin's neighbours count for as much as this many rays of its own.
#define RK_NEIGHBOUR_RAYS 40.0f
/// A bin is sampled only where it is this many times as bright as a cell's mean view of the sky.
#define RK_BIN_CONTRAST 1.25f

RK_INLINE int rk_sky_tally(const RkScene* scene, int bin) {
  return 1 + RK_TALLIES_PER_GROUP * (int)scene->world.light_groups + bin;
}

/// The share of a training path's light samples that follow the scene's table. The rest try all groups alike.
RK_INLINE float rk_table_share(const RkScene* scene) { return scene->world.light_groups > 1u ? 0.5f : 1.0f; }

RK_INLINE float rk_training_probability(const RkScene* scene, int bin) {
  return rk_table_share(scene) * rk_entry_probability(scene->light_table, rk_first_sky_entry(scene) + bin);
}

/// About how often a visit's two rays point into a bin that lies overhead.
RK_INLINE float rk_bin_exposure(const RkScene* scene, int bin) {
  return rk_training_probability(scene, bin) +
         rk_sky_solid_angle(rk_sky_bin_place(bin).y, RK_SKY_BINS_DOWN) / RK_PI;
}

/// For a ray of either kind that reached the sky. The two are combined by the balance heuristic.
RK_INLINE void rk_tally_sky(const RkScene* scene, global uint* tally, float3 direction, float cosine) {
  const RkSkyPlace place = rk_sky_place(scene, rk_sky_uv(scene, direction));
  const float value = cosine * place.density * rk_bin_exposure(scene, place.bin) /
                      (cosine + RK_PI * rk_training_probability(scene, place.bin) * place.density);
  if (value > 0.0f)
    atomic_add(tally + rk_sky_tally(scene, place.bin), (uint)(fmin(value, 16.0f) * RK_TALLY_UNIT + 0.5f));
}

RK_INLINE void rk_tally_group(global uint* tally, int group, float light) {
  global uint* own = tally + 1 + RK_TALLIES_PER_GROUP * group;
  atomic_add(own + RK_TALLY_TRIED, 1u);
  if (!(light > 0.0f && light < RK_FAR)) return;
  atomic_add(own + RK_TALLY_SEEN, 1u);
  atomic_max(own + RK_TALLY_BRIGHTEST, as_uint(light));
}

/// About the root of the mean square, which is what the best probability follows.
RK_INLINE float rk_group_importance(global const uint* tally, int group) {
  global const uint* own = tally + 1 + RK_TALLIES_PER_GROUP * group;
  return as_float(own[RK_TALLY_BRIGHTEST]) *
         sqrt((float)own[RK_TALLY_SEEN] / fmax((float)own[RK_TALLY_TRIED], 1.0f));
}

/// The mean of visibility times cosine over pi. A bin that had few rays leans on its neighbours.
RK_INLINE float rk_bin_visibility(const RkScene* scene, global const uint* tally, int bin) {
  const int2 place = rk_sky_bin_place(bin);
  const float visits = fmax((float)tally[0], 1.0f);
  float around = 0.0f, exposure_around = 0.0f;
  for (int y = max(place.y - 1, 0); y <= min(place.y + 1, RK_SKY_BINS_DOWN - 1); ++y)
    for (int x = place.x - 1; x <= place.x + 1; ++x) {
      const int neighbour = rk_sky_bin(x & (RK_SKY_BINS_ACROSS - 1), y);
      const float weight = (x == place.x ? 3.0f : 1.0f) * (y == place.y ? 3.0f : 1.0f);
      around += weight * (float)tally[rk_sky_tally(scene, neighbour)];
      exposure_around += weight * rk_bin_exposure(scene, neighbour);
    }
  return ((float)tally[rk_sky_tally(scene, bin)] + RK_NEIGHBOUR_RAYS * around / (exposure_around * visits)) /
         ((visits * rk_bin_exposure(scene, bin) + RK_NEIGHBOUR_RAYS) * RK_TALLY_UNIT);
}

// The lanes of a warp share a table. Each keeps to the same entries throughout, so none reads what another
// wrote.
#define RK_FOR_OWN_ENTRIES(i, entries) for (int i = rk_lane(); i < (entries); i += RK_WARP_SIZE)

/// Leaves each entry's importance where its value of the CDF will go, and returns their total.
RK_INLINE float rk_weigh_entries(const RkScene* scene, global const uint* tally,
                                 global const float2* sky_bins, global float* importances) {
  const int groups = (int)scene->world.light_groups, first_bin = groups + 1;
  const int entries = first_bin + (rk_sky_is_lit(scene) ? RK_SKY_BINS : 0);
  const float sky_scale = rk_luminance(rk_float3(scene->world.sky_scale));
  float lamps = 0.0f, sky = 0.0f, sampled_sky = 0.0f;
  RK_FOR_OWN_ENTRIES(i, entries) {
    if (i < groups) lamps += importances[i] = rk_group_importance(tally, i);
    if (i >= first_bin)
      sky += importances[i] =
          sky_scale * sky_bins[i - first_bin].x * rk_bin_visibility(scene, tally, i - first_bin);
  }
  lamps = rk_warp_sum(lamps);
  sky = rk_warp_sum(sky);
  // Bounces find a sky that is no brighter than the rest of their view, for free (Karlik and others 2019).
  RK_FOR_OWN_ENTRIES(i, entries) {
    if (i >= first_bin)
      sampled_sky += importances[i] *=
          rk_saturate(1.0f - RK_BIN_CONTRAST * sky / fmax(sky_scale * sky_bins[i - first_bin].y, 1e-30f));
  }
  sampled_sky = rk_warp_sum(sampled_sky);
  const float nothing = fmax(0.25f * sky - sampled_sky - lamps, 1e-30f);
  if (groups % RK_WARP_SIZE == (int)rk_lane()) importances[groups] = nothing;
  return lamps + sampled_sky + nothing;
}

RK_INLINE void rk_write_table(const RkScene* scene, global const uint* tally, global const float2* sky_bins,
                              global float* table) {
  const int entries = (int)scene->world.light_table_size - 1;
  global float* values = table + 1;
  const float total = rk_weigh_entries(scene, tally, sky_bins, values);
  // A cell with few visits has seen little.
  const float trust = total > 0.0f && total < RK_FAR ? (float)tally[0] / ((float)tally[0] + 32.0f) : 0.0f;
  const bool has_lights = rk_entry_probability(scene->light_table, scene->world.light_groups) < 1.0f;
  const float learned = has_lights ? trust * (1.0f - RK_PRIOR_SHARE) : trust;
  // Whole steps of 2^-24, as random numbers have, which sum exactly in any order. Rounding up keeps every
  // light of the scene's table.
  float steps = 0.0f, most_steps = -1.0f;
  uint likeliest = 0u;
  RK_FOR_OWN_ENTRIES(i, entries) {
    const float probability = (trust > 0.0f ? learned * values[i] / total : 0.0f) +
                              (1.0f - learned) * rk_entry_probability(scene->light_table, i);
    steps += values[i] = ceil(probability * (16777216.0f - 2048.0f));
    if (values[i] > most_steps) likeliest = i;
    most_steps = fmax(most_steps, values[i]);
  }
  const float spare_steps = 16777216.0f - rk_warp_sum(steps);
  likeliest = rk_warp_best(most_steps, likeliest);

  if (rk_lane() == 0) table[0] = 0.0f;
  float earlier_steps = 0.0f;
  for (int first = 0; first < entries; first += RK_WARP_SIZE) {
    const int i = first + rk_lane();
    const float own = i < entries ? values[i] + (i == (int)likeliest ? spare_steps : 0.0f) : 0.0f;
    const float running = earlier_steps + rk_warp_running_sum(own);
    if (i < entries) values[i] = running * (1.0f / 16777216.0f);
    earlier_steps = rk_warp_read(running, RK_WARP_SIZE - 1);
  }
}
