#pragma once

#include <bsdf/lobe.h>

// The light that leaves rough metal only after more than one facet (Kulla and Conty 2017). Each `albedo` is
// that of single scattering, from albedo.h.

typedef struct {
  float3 color;
} RkMultipleScatteringLobe;

RK_INLINE float rk_missing_energy(float2 albedo) { return rk_saturate(1.0f - albedo.x - albedo.y); }

/// Returns how much light it reflects.
RK_INLINE float rk_set_up_multiple_scattering(RkMultipleScatteringLobe* lobe, float weight, float3 f0,
                                              float2 albedo, float2 mean_albedo) {
  const float missing = rk_missing_energy(albedo), mean_missing = 1.0f - mean_albedo.x - mean_albedo.y;
  if (!(weight > 0.0f && mean_missing > 1e-3f)) return 0.0f;
  const float3 fresnel = mix(f0, rk_splat3(1.0f), 1.0f / 21.0f);
  const float3 color =
      fresnel * fresnel * (weight * (1.0f - mean_missing)) / (rk_splat3(1.0f) - fresnel * mean_missing);
  lobe->color = color * (missing / (RK_PI * mean_missing));
  return rk_max3(color) * missing;
}

/// Without the cosine.
RK_INLINE float3 rk_multiple_scattering_brdf(const RkMultipleScatteringLobe* lobe, float2 albedo) {
  return lobe->color * rk_missing_energy(albedo);
}
