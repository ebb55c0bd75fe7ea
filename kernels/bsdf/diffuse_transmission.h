#pragma once

#include <bsdf/diffuse.h>
#include <math/sampling.h>

// Leaves, paper and lampshades: the diffuse lobe, turned to the far side. Both sides have the base's specular
// layer, so the lobe is reciprocal.

typedef struct {
  RkDiffuseLobe diffuse;
  RkMicrofacets facets;
} RkDiffuseTransmissionLobe;

RK_INLINE float rk_set_up_diffuse_transmission(RkDiffuseTransmissionLobe* lobe, RkLayerStack* stack) {
  const RkSurface* surface = stack->surface;
  lobe->diffuse = rk_bare_diffuse(surface->diffuse_transmission_color, stack->weight);
  lobe->facets = rk_microfacets(surface->roughness, surface->anisotropy);
  const float share = stack->weight * rk_max3(surface->diffuse_transmission_color);
  if (!(share > 0.0f)) return 0.0f;
  stack->is_rough = true;
  return share * rk_cover_diffuse(&lobe->diffuse, stack->specular_layer,
                                  rk_specular_albedo(stack->albedos, lobe->facets, stack->wo),
                                  rk_mean_specular_albedo(stack->albedos, lobe->facets));
}

RK_INLINE RkScattering rk_evaluate_diffuse_transmission(const RkDiffuseTransmissionLobe* lobe,
                                                        global const float2* albedos, float3 wo, float3 wi) {
  if (!(rk_max3(lobe->diffuse.color) > 0.0f && wi.z < 0.0f)) return rk_no_scattering();
  const float2 albedo = rk_specular_albedo(albedos, lobe->facets, -wi);
  return rk_scattering(rk_diffuse_brdf(&lobe->diffuse, albedo) * -wi.z, -wi.z / RK_PI);
}

RK_INLINE RkBsdfSample rk_sample_diffuse_transmission(const RkDiffuseTransmissionLobe* lobe, float3 wo,
                                                      float2 u, float u_choice) {
  return rk_rough_sample(-rk_sample_cosine(u), true);
}
