#pragma once

#include <guiding/guide.h>
#include <math/reservoir.h>
#include <math/warp.h>

// Fits a cell's lobes to its samples by expectation-maximisation. The BSDF is a fixed member of the mixture,
// so the lobes take only what it samples badly. A lobe's parallax is the regression of direction on position.
// The lanes of a warp share a cell's samples, and each holds the whole fit.

#define RK_FIT_STEPS 10
#define RK_MAX_GUIDE_SHARE 0.8f
/// A lobe starts with so many samples that lie this far from its axis, in 1 - cos.
#define RK_PRIOR_SAMPLES 0.5f
#define RK_PRIOR_SPREAD 0.03f
/// With so many samples, the lobes get half of the share that fits them best.
#define RK_SAMPLES_TO_TRUST 4.0f
/// Samples count for more by this power of their weight. 1 would minimise the variance, but follow fireflies.
#define RK_EMPHASIS 0.75f
/// About the root of a whole path's cost over that of the rest of it, and over that of a shadow ray.
#define RK_BOUNCE_WORTH 2.5f
#define RK_SHADOW_WORTH 4.0f
/// As a share of the image's mean.
#define RK_DARK_LEVEL 0.5f
/// A cell may have missed some of its light, the more so with fewer samples than this.
#define RK_SAMPLES_TO_TRUST_ROULETTE 6.0f
#define RK_MIN_SURVIVAL 0.1f
#define RK_MIN_SHARPNESS 0.1f
#define RK_MAX_SHARPNESS 2e4f

/// Weighted sums over a lobe's samples. Positions are relative to the cell's centre.
typedef struct {
  float share, share_squares, weight;
  float3 direction, position;
  float position_squares, products, along_squares, along;
} RkLobeSums;

typedef struct {
  RkPathGuide guide;
  float3 centre;
  float radius2, total_weight, effective_samples;
} RkFit;

RK_INLINE float rk_fit_density(const RkFit* fit, RkGuideSample sample, int lobes) {
  const float3 direction = rk_unpack_direction(sample.direction),
               position = rk_float3(sample.position) - fit->centre;
  float density = sample.bsdf_density;
  for (int i = 0; i < lobes; ++i) {
    const float spread =
        rk_lobe_spread(rk_lobe_axis(fit->guide.axes[i], position), fit->guide.sharpness[i], direction);
    density += fit->guide.shares[i] *
               (rk_lobe_peak(fit->guide.sharpness[i]) / (spread * spread * spread) - sample.bsdf_density);
  }
  return fmax(density, 1e-9f);
}

RK_INLINE void rk_measure_samples(RkFit* fit, global const RkGuideSample* samples) {
  uint own_first = rk_lane();
  while (own_first < RK_GUIDE_SLOTS && samples[own_first].weight <= 0.0f) own_first += RK_WARP_SIZE;
  const uint first_slot = rk_warp_min(own_first);
  const float3 first =
      first_slot < RK_GUIDE_SLOTS ? rk_float3(samples[first_slot].position) : rk_splat3(0.0f);
  float3 sum = rk_splat3(0.0f);
  float count = 0.0f, squares = 0.0f, weight_squares = 0.0f;
  fit->total_weight = 0.0f;
  for (uint i = rk_lane(); i < RK_GUIDE_SLOTS; i += RK_WARP_SIZE) {
    const RkGuideSample sample = samples[i];
    if (sample.weight <= 0.0f) continue;
    const float3 offset = rk_float3(sample.position) - first;
    sum += offset;
    squares += dot(offset, offset);
    count += 1.0f;
    fit->total_weight += sample.weight;
    weight_squares += sample.weight * sample.weight;
  }
  count = rk_warp_sum(count);
  sum = rk_warp_sum3(sum) * (1.0f / fmax(count, 1.0f));
  fit->total_weight = rk_warp_sum(fit->total_weight);
  fit->centre = first + sum;
  fit->radius2 = fmax(rk_warp_sum(squares) / fmax(count, 1.0f) - dot(sum, sum), 1e-30f);
  fit->effective_samples = rk_square(fit->total_weight) / fmax(rk_warp_sum(weight_squares), 1e-30f);
}

/// Starts a lobe at a sample that the mixture so far serves badly.
RK_INLINE void rk_seed_lobe(RkFit* fit, global const RkGuideSample* samples, int lobe) {
  float best = -1.0f;
  uint chosen = RK_GUIDE_SLOTS;
  for (uint i = rk_lane(); i < RK_GUIDE_SLOTS; i += RK_WARP_SIZE) {
    const RkGuideSample sample = samples[i];
    if (sample.weight <= 0.0f) continue;
    const float u = rk_unit_float(rk_hash(i * RK_GUIDE_LOBES + (uint)lobe + sample.direction));
    const float key = sample.weight * sqrt(sample.value / rk_fit_density(fit, sample, lobe)) / (1.02f - u);
    if (key <= best) continue;
    best = key;
    chosen = i;
  }
  chosen = rk_warp_best(best, chosen);
  if (chosen < RK_GUIDE_SLOTS)
    fit->guide.axes[lobe] = rk_float4(rk_unpack_direction(samples[chosen].direction), 0.0f);
  fit->guide.sharpness[lobe] = 6.0f;
  fit->guide.shares[lobe] = 0.6f / RK_GUIDE_LOBES;
}

RK_INLINE void rk_join_lanes(RkLobeSums* sums) {
  sums->share = rk_warp_sum(sums->share);
  sums->share_squares = rk_warp_sum(sums->share_squares);
  sums->weight = rk_warp_sum(sums->weight);
  sums->direction = rk_warp_sum3(sums->direction);
  sums->position = rk_warp_sum3(sums->position);
  sums->position_squares = rk_warp_sum(sums->position_squares);
  sums->products = rk_warp_sum(sums->products);
  sums->along_squares = rk_warp_sum(sums->along_squares);
  sums->along = rk_warp_sum(sums->along);
}

RK_INLINE void rk_update_lobe(RkFit* fit, int lobe, const RkLobeSums* sums, float total) {
  fit->guide.shares[lobe] = sums->share / total;
  if (!(sums->weight > 1e-12f * total)) return;
  const float count = rk_square(sums->share) / fmax(sums->share_squares, 1e-30f), scale = 1.0f / sums->weight;
  const float3 mean = sums->direction * scale, centre = sums->position * scale;
  // Only movement across the axis turns a direction.
  const float across = fmax(sums->position_squares * scale - dot(centre, centre) -
                                (sums->along_squares * scale - rk_square(sums->along * scale)),
                            0.0f);
  const float covariance = dot(mean, centre) - sums->products * scale;
  const float nearness =
      fmin(fmax(covariance / (across + 2.0f * fit->radius2 / count), 0.0f), 0.5f * rsqrt(fit->radius2));
  const float length2 = fmin(dot(mean, mean) + nearness * (2.0f * covariance - nearness * across), 1.0f);
  if (length2 > 1e-6f)
    fit->guide.axes[lobe] = rk_float4(mean * rsqrt(dot(mean, mean) + 1e-12f) + centre * nearness, nearness);
  // The likelihood peaks where the weighted mean of 1 - cos is (3 + 2 k) / ((1 + 2 k) (1 + k)).
  const float seen = (1.0f - sqrt(length2)) * sums->weight / sums->share;
  const float m = (seen * count + RK_PRIOR_SPREAD * RK_PRIOR_SAMPLES) / (count + RK_PRIOR_SAMPLES);
  const float sharpness = (2.0f - 3.0f * m + sqrt(m * m + 12.0f * m + 4.0f)) / (4.0f * m);
  fit->guide.sharpness[lobe] = fmin(fmax(sharpness, RK_MIN_SHARPNESS), RK_MAX_SHARPNESS);
}

RK_INLINE void rk_improve_fit(RkFit* fit, global const RkGuideSample* samples, float mean_value) {
  const RkLobeSums none = {0.0f, 0.0f, 0.0f, rk_splat3(0.0f), rk_splat3(0.0f), 0.0f, 0.0f, 0.0f, 0.0f};
  RkLobeSums sums[RK_GUIDE_LOBES];
  RK_UNROLL
  for (int i = 0; i < RK_GUIDE_LOBES; ++i) sums[i] = none;
  float total = 1e-30f;
  for (uint slot = rk_lane(); slot < RK_GUIDE_SLOTS; slot += RK_WARP_SIZE) {
    const RkGuideSample sample = samples[slot];
    if (sample.weight <= 0.0f) continue;
    const float3 direction = rk_unpack_direction(sample.direction),
                 position = rk_float3(sample.position) - fit->centre;
    const float density = rk_fit_density(fit, sample, RK_GUIDE_LOBES);
    const float weight =
        sample.weight / fit->total_weight * pow(sample.value / (density * mean_value), RK_EMPHASIS);
    total += weight;
    RK_UNROLL
    for (int i = 0; i < RK_GUIDE_LOBES; ++i) {
      const float3 axis = rk_lobe_axis(fit->guide.axes[i], position);
      const float spread = rk_lobe_spread(axis, fit->guide.sharpness[i], direction);
      const float share = weight * fit->guide.shares[i] * rk_lobe_peak(fit->guide.sharpness[i]) /
                          (spread * spread * spread * density);
      const float w = 3.0f * share / spread, along = dot(position, rk_normalize(rk_xyz(fit->guide.axes[i])));
      sums[i].share += share;
      sums[i].share_squares += share * share;
      sums[i].weight += w;
      sums[i].direction += direction * w;
      sums[i].position += position * w;
      sums[i].position_squares += w * dot(position, position);
      sums[i].products += w * dot(direction, position);
      sums[i].along_squares += w * along * along;
      sums[i].along += w * along;
    }
  }
  total = rk_warp_sum(total);
  float share = 1e-30f;
  RK_UNROLL
  for (int i = 0; i < RK_GUIDE_LOBES; ++i) {
    rk_join_lanes(sums + i);
    rk_update_lobe(fit, i, sums + i, total);
    share += fit->guide.shares[i];
  }
  RK_UNROLL
  for (int i = 0; i < RK_GUIDE_LOBES; ++i) fit->guide.shares[i] *= fmin(RK_MAX_GUIDE_SHARE / share, 1.0f);
}

/// Light is in units of `unit`, the image's mean luminance. `variance` is that of a path, relative to its
/// pixel.
RK_INLINE RkPathGuide rk_fit_guide(global const RkGuideSample* samples, RkReservoir totals, float unit,
                                   float variance) {
  RkFit fit;
  rk_measure_samples(&fit, samples);
  for (int i = 0; i < RK_GUIDE_LOBES; ++i) {
    fit.guide.axes[i] = make_float4(0.0f, 1.0f, 0.0f, 0.0f);
    rk_seed_lobe(&fit, samples, i);
  }
  const float bounces = (float)totals.tag, mean = fit.total_weight / fmax(bounces, 1.0f);
  for (int step = 0; step < RK_FIT_STEPS && mean > 0.0f; ++step) rk_improve_fit(&fit, samples, mean);
  for (int i = 0; i < RK_GUIDE_LOBES; ++i)
    fit.guide.shares[i] *= fit.effective_samples / (fit.effective_samples + RK_SAMPLES_TO_TRUST);

  float squares = 0.0f;
  for (uint i = rk_lane(); i < RK_GUIDE_SLOTS; i += RK_WARP_SIZE)
    if (samples[i].weight > 0.0f)
      squares += samples[i].weight * samples[i].value / rk_fit_density(&fit, samples[i], RK_GUIDE_LOBES);
  // A cell with few bounces is taken to be as noisy as the image.
  squares = rk_warp_sum(squares) + 4.0f * (1.0f + variance);
  for (int i = 0; i < RK_GUIDE_LOBES; ++i)
    fit.guide.axes[i] += rk_float4(fit.centre * fit.guide.axes[i].w, 0.0f);
  fit.guide.brightness = unit * (mean + rk_reservoir_sum(totals) / fmax((float)totals.winner, 1.0f));
  fit.guide.dark_level = RK_DARK_LEVEL * unit;
  // The efficient probabilities of Rath and others (2022), with a fixed ratio of costs.
  fit.guide.bounce_worth = RK_BOUNCE_WORTH * unit * sqrt(squares / ((bounces + 4.0f) * variance));
  fit.guide.shadow_worth = RK_SHADOW_WORTH * rsqrt(variance);
  fit.guide.min_survival =
      fmax(0.8f - 0.4f * fit.effective_samples / RK_SAMPLES_TO_TRUST_ROULETTE, RK_MIN_SURVIVAL);
  return fit.guide;
}
