#pragma once

#include <medium/absorbing.h>
#include <medium/henyey_greenstein.h>
#include <medium/homogeneous.h>

// The kinds of medium, as X(kind, transmittance, sample distance).
#define RK_MEDIUM_KINDS(X)                                           \
  X(RK_MEDIUM_ABSORBING, rk_beer_transmittance, rk_sample_absorbing) \
  X(RK_MEDIUM_HOMOGENEOUS, rk_beer_transmittance, rk_sample_homogeneous)

/// The share of light that is left at the ray's reach.
RK_INLINE float3 rk_medium_transmittance(RkMedium medium, RkRay ray) {
#define RK_CASE(value, transmittance, sample) \
  if (medium.kind == value) return transmittance(medium, ray);
  RK_MEDIUM_KINDS(RK_CASE)
#undef RK_CASE
  return rk_splat3(1.0f);
}

/// How far the ray gets before it scatters, or its reach if it does not. Weights `throughput` for that.
RK_INLINE float rk_sample_distance(RkMedium medium, RkRay ray, float2 u, float3* throughput) {
#define RK_CASE(value, transmittance, sample) \
  if (medium.kind == value) return sample(medium, ray, u, throughput);
  RK_MEDIUM_KINDS(RK_CASE)
#undef RK_CASE
  return ray.reach;
}
