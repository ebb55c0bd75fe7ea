#pragma once

#include <bsdf/lobe.h>

// GGX reflection off one facet. Metal and plastic share it, because Schlick's Fresnel is linear in f0 and
// f90.

typedef struct {
  float3 f0;
  float f90;
} RkSpecularLobe;

RK_INLINE float3 rk_specular_fresnel(const RkSpecularLobe* specular, float cosine) {
  return mix(specular->f0, rk_splat3(specular->f90), rk_schlick_weight(cosine));
}

/// `albedo` is rk_specular_albedo.
RK_INLINE float rk_specular_reflectance(const RkSpecularLobe* specular, float2 albedo) {
  return rk_max3(specular->f0 * albedo.x + rk_splat3(specular->f90) * albedo.y);
}

RK_INLINE RkScattering rk_evaluate_specular(const RkSpecularLobe* specular, float2 alpha, float3 wo,
                                            float3 wi) {
  const float3 facet = rk_normalize(wo + wi);
  const float density = 0.25f * rk_ggx_vndf(alpha, wo, facet);
  return rk_scattering(
      rk_specular_fresnel(specular, dot(wi, facet)) * (density * rk_ggx_g2_over_g1(alpha, wo, wi)), density);
}

RK_INLINE RkBsdfSample rk_sample_specular(const RkSpecularLobe* specular, bool is_smooth, float3 wo,
                                          float3 facet) {
  return rk_lobe_sample(rk_reflect(-wo, facet), false, is_smooth, rk_specular_fresnel(specular, wo.z));
}
