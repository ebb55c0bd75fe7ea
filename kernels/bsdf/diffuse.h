#pragma once

#include <bsdf/lobe.h>

// Lambertian reflection of the light that a specular layer lets in, and lets out again. It is reciprocal,
// and loses nothing over a white base. Each `albedo` is that layer's, from albedo.h.

typedef struct {
  float3 color;
  float2 layer;  ///< The specular layer's f0 and f90.
} RkDiffuseLobe;

RK_INLINE RkDiffuseLobe rk_bare_diffuse(float3 color, float weight) {
  const RkDiffuseLobe diffuse = {color * (weight / RK_PI), make_float2(0.0f, 0.0f)};
  return diffuse;
}

RK_INLINE float rk_through_layer(const RkDiffuseLobe* diffuse, float2 albedo) {
  return rk_saturate(1.0f - dot(diffuse->layer, albedo));
}

/// Returns the share of the light that gets in.
RK_INLINE float rk_cover_diffuse(RkDiffuseLobe* diffuse, float2 layer, float2 albedo, float2 mean_albedo) {
  diffuse->layer = layer;
  const float entering = rk_through_layer(diffuse, albedo);
  diffuse->color *= entering / fmax(1.0f - dot(layer, mean_albedo), 1e-3f);
  return entering;
}

/// Without the cosine.
RK_INLINE float3 rk_diffuse_brdf(const RkDiffuseLobe* diffuse, float2 albedo) {
  return diffuse->color * rk_through_layer(diffuse, albedo);
}
