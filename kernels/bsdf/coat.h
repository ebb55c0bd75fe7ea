#pragma once

#include <bsdf/lobe.h>

// A clear coat: GGX with an index of 1.5, and a normal of its own.

#define RK_COAT_F0 0.04f

typedef struct {
  float weight, alpha;
  float3 normal;
} RkCoatLobe;

RK_INLINE float rk_coat_fresnel(float cosine) { return mix(RK_COAT_F0, 1.0f, rk_schlick_weight(cosine)); }

RK_INLINE float rk_set_up_coat(RkCoatLobe* coat, RkLayerStack* stack) {
  const RkSurface* surface = stack->surface;
  coat->weight = coat->alpha = 0.0f;
  coat->normal = rk_splat3(0.0f);
  if (!(surface->clearcoat > 0.0f)) return 0.0f;
  coat->weight = stack->weight * surface->clearcoat;
  coat->alpha = rk_ggx_alpha(surface->clearcoat_roughness, 0.0f).x;
  coat->normal = rk_to_local(stack->frame, surface->coat_normal);
  const float2 albedo =
      rk_ggx_albedo(stack->albedos, surface->clearcoat_roughness, dot(stack->wo, coat->normal));
  const float reflected = coat->weight * (RK_COAT_F0 * albedo.x + albedo.y);
  stack->weight -= reflected;
  stack->is_rough |= coat->alpha > RK_MIN_ALPHA;
  return reflected;
}

RK_INLINE RkScattering rk_evaluate_coat(const RkCoatLobe* coat, global const float2* albedos, float3 wo,
                                        float3 wi) {
  if (!(coat->alpha > RK_MIN_ALPHA && wi.z > 0.0f)) return rk_no_scattering();
  const RkFrame frame = rk_frame_around(coat->normal);
  wo = rk_to_local(frame, wo);
  wi = rk_to_local(frame, wi);
  if (wi.z <= 0.0f) return rk_no_scattering();
  const float2 alpha = make_float2(coat->alpha, coat->alpha);
  const float3 facet = rk_normalize(wo + wi);
  const float density = 0.25f * rk_ggx_vndf(alpha, wo, facet);
  const float value =
      coat->weight * rk_coat_fresnel(dot(wo, facet)) * density * rk_ggx_g2_over_g1(alpha, wo, wi);
  return rk_scattering(rk_splat3(value), density);
}

RK_INLINE RkBsdfSample rk_sample_coat(const RkCoatLobe* coat, float3 wo, float2 u, float u_choice) {
  const RkFrame frame = rk_frame_around(coat->normal);
  const bool is_smooth = coat->alpha <= RK_MIN_ALPHA;
  const float2 alpha = make_float2(coat->alpha, coat->alpha);
  const float3 facet =
      is_smooth ? coat->normal : rk_to_world(frame, rk_ggx_sample(alpha, rk_to_local(frame, wo), u));
  const float3 wi = rk_reflect(-wo, facet);
  if (dot(wi, coat->normal) <= 0.0f) return rk_no_sample();
  return rk_lobe_sample(wi, false, is_smooth, rk_splat3(coat->weight * rk_coat_fresnel(dot(wo, facet))));
}
