#pragma once

#include <bsdf/lobe.h>

// The fibres of cloth: Estevez and Kulla's distribution, with Neubelt and Pettineo's visibility.

typedef struct {
  float3 color;
  float roughness;
} RkSheenLobe;

/// Times the cosine of `wi`.
RK_INLINE float rk_sheen_brdf(float roughness, float3 wo, float3 wi) {
  const float sharpness = 1.0f / fmax(roughness * roughness, 0.04f);
  const float sine2 = fmax(1.0f - rk_square(rk_normalize(wo + wi).z), 1e-8f);
  const float ndf = (2.0f + sharpness) * native_powr(sine2, 0.5f * sharpness) / (2.0f * RK_PI);
  return ndf * wi.z / (4.0f * (wi.z + wo.z - wi.z * wo.z));
}

RK_INLINE float rk_set_up_sheen(RkSheenLobe* sheen, RkLayerStack* stack) {
  sheen->color = stack->surface->sheen_color;
  sheen->roughness = stack->surface->sheen_roughness;
  if (!(rk_max3(sheen->color) > 0.0f)) return 0.0f;
  const float albedo =
      rk_table_2d(stack->albedos + RK_SHEEN_TABLE, RK_GGX_SIDE, rk_safe_sqrt(stack->wo.z), sheen->roughness)
          .x;
  // The lobe is an empirical fit, and returns more than it gets at grazing angles.
  sheen->color *= stack->weight / fmax(albedo, 1.0f);
  const float reflected = rk_max3(sheen->color) * albedo;
  stack->weight -= reflected;
  stack->cosine_weight += reflected;
  return 0.0f;
}

RK_INLINE RkScattering rk_evaluate_sheen(const RkSheenLobe* sheen, global const float2* albedos, float3 wo,
                                         float3 wi) {
  if (!(rk_max3(sheen->color) > 0.0f && wi.z > 0.0f)) return rk_no_scattering();
  return rk_scattering(sheen->color * rk_sheen_brdf(sheen->roughness, wo, wi), 0.0f);
}
