#pragma once

#include <math/sampling.h>
#include <shared/guide_data.h>

// A lobe's density falls as 1 / (1 + sharpness * (1 - cos))^3. Its tails are longer than those of a von
// Mises-Fisher lobe, so a poor fit makes fewer fireflies.

RK_INLINE float3 rk_lobe_axis(float4 axis, float3 position) {
  return rk_normalize(rk_xyz(axis) - position * axis.w);
}

/// 1 + sharpness * (1 - cos), from the chord, which stays exact for narrow lobes.
RK_INLINE float rk_lobe_spread(float3 axis, float sharpness, float3 direction) {
  const float3 chord = direction - axis;
  return 1.0f + 0.5f * sharpness * dot(chord, chord);
}

RK_INLINE float rk_lobe_peak(float sharpness) {
  return rk_square(1.0f + 2.0f * sharpness) / (4.0f * RK_PI * (1.0f + sharpness));
}

RK_INLINE float rk_guide_share(global const RkPathGuide* guide) {
  float share = 0.0f;
  RK_UNROLL
  for (int i = 0; i < RK_GUIDE_LOBES; ++i) share += guide->shares[i];
  return share;
}

/// For two directions at once. Each includes the lobes' shares.
RK_INLINE float2 rk_guide_densities(global const RkPathGuide* guide, float3 position, float3 first,
                                    float3 second) {
  const RkPathGuide lobes = *guide;
  float2 sum = make_float2(0.0f, 0.0f);
  RK_UNROLL
  for (int i = 0; i < RK_GUIDE_LOBES; ++i) {
    const float3 axis = rk_lobe_axis(lobes.axes[i], position);
    const float peak = lobes.shares[i] * rk_lobe_peak(lobes.sharpness[i]);
    const float a = rk_lobe_spread(axis, lobes.sharpness[i], first),
                b = rk_lobe_spread(axis, lobes.sharpness[i], second);
    sum += make_float2(peak / (a * a * a), peak / (b * b * b));
  }
  return sum;
}

/// `u.x` is below rk_guide_share.
RK_INLINE float3 rk_sample_guide(global const RkPathGuide* guide, float3 position, float2 u) {
  int lobe = 0;
  for (; lobe < RK_GUIDE_LOBES - 1 && u.x >= guide->shares[lobe]; ++lobe) u.x -= guide->shares[lobe];
  const float sharpness = guide->sharpness[lobe];
  const float inside =
      rk_remap(u.x, 0.0f, guide->shares[lobe]) * (1.0f - 1.0f / rk_square(1.0f + 2.0f * sharpness));
  const float drop = fmin((rsqrt(1.0f - inside) - 1.0f) / sharpness, 2.0f);
  return rk_to_world(rk_frame_around(rk_lobe_axis(guide->axes[lobe], position)),
                     rk_around_z(1.0f - drop, rk_safe_sqrt(drop * (2.0f - drop)), u.y));
}
