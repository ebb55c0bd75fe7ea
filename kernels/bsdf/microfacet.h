#pragma once

#include <math/sampling.h>
#include <shared/scene_data.h>

// GGX in a frame whose z is the normal. `alpha` is the roughness along x and y.

RK_INLINE float2 rk_ggx_alpha(float roughness, float anisotropy) {
  const float alpha = roughness * roughness;
  return make_float2(fmax(mix(alpha, 1.0f, anisotropy * anisotropy), RK_MIN_ALPHA),
                     fmax(alpha, RK_MIN_ALPHA));
}

/// The roughness that metal, plastic and glass share.
typedef struct {
  float roughness, anisotropy;
  float2 alpha;
  bool is_smooth;
} RkMicrofacets;

RK_INLINE RkMicrofacets rk_microfacets(float roughness, float anisotropy) {
  const float2 alpha = rk_ggx_alpha(roughness, anisotropy);
  const RkMicrofacets facets = {roughness, anisotropy, alpha, alpha.x <= RK_MIN_ALPHA};
  return facets;
}

RK_INLINE float rk_ggx_ndf(float2 alpha, float3 facet) {
  const float spread = rk_square(facet.x / alpha.x) + rk_square(facet.y / alpha.y) + rk_square(facet.z);
  return 1.0f / (RK_PI * alpha.x * alpha.y * spread * spread);
}

/// |w.z| * (1 + 2 Lambda), in which Smith's masking has no poles.
RK_INLINE float rk_ggx_extent(float2 alpha, float3 w) {
  return sqrt(rk_square(alpha.x * w.x) + rk_square(alpha.y * w.y) + w.z * w.z);
}

/// Height-correlated masking and shadowing, over masking alone: the weight of a sampled visible facet.
RK_INLINE float rk_ggx_g2_over_g1(float2 alpha, float3 wo, float3 wi) {
  const float out = rk_ggx_extent(alpha, wo), rise = fabs(wi.z);
  return rise * (wo.z + out) / (out * rise + rk_ggx_extent(alpha, wi) * wo.z);
}

/// The density of visible facets, over the cosine between `wo` and the facet.
RK_INLINE float rk_ggx_vndf(float2 alpha, float3 wo, float3 facet) {
  return 2.0f * rk_ggx_ndf(alpha, facet) / (wo.z + rk_ggx_extent(alpha, wo));
}

/// A facet visible from `wo`, by spherical caps (Dupuy and Benyoub 2023).
RK_INLINE float3 rk_ggx_sample(float2 alpha, float3 wo, float2 u) {
  const float3 view = rk_normalize(make_float3(alpha.x * wo.x, alpha.y * wo.y, wo.z));
  const float height = (1.0f - u.x) * (1.0f + view.z), z = height - view.z;
  const float3 cap = rk_around_z(z, rk_safe_sqrt(1.0f - z * z), u.y);
  return rk_normalize(make_float3(alpha.x * (cap.x + view.x), alpha.y * (cap.y + view.y), height));
}

RK_INLINE float rk_schlick_weight(float cosine) {
  const float rest = rk_saturate(1.0f - cosine);
  return rk_square(rest * rest) * rest;
}

RK_INLINE float rk_ior_to_f0(float eta) { return rk_square((eta - 1.0f) / (eta + 1.0f)); }

/// The squared cosine of the refracted ray; negative under total reflection. `eta` is beyond over here.
RK_INLINE float rk_refracted_cosine2(float cosine, float eta) {
  return 1.0f - (1.0f - cosine * cosine) / (eta * eta);
}

RK_INLINE float rk_fresnel(float cosine, float eta) {
  const float beyond2 = rk_refracted_cosine2(cosine, eta);
  if (beyond2 <= 0.0f) return 1.0f;
  const float beyond = sqrt(beyond2);
  return 0.5f * (rk_square((cosine - eta * beyond) / (cosine + eta * beyond)) +
                 rk_square((eta * cosine - beyond) / (eta * cosine + beyond)));
}

RK_INLINE float3 rk_refract(float3 wo, float3 facet, float eta) {
  const float cosine = dot(wo, facet);
  return facet * (cosine / eta - rk_safe_sqrt(rk_refracted_cosine2(cosine, eta))) - wo * (1.0f / eta);
}
