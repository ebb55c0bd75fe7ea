#pragma once

#include <bsdf/diffuse.h>
#include <bsdf/glass.h>
#include <bsdf/multiple_scattering.h>
#include <bsdf/specular.h>
#include <bsdf/thin_film.h>

// The bottom layer: metal, plastic and glass side by side. Their lobes share one microfacet distribution, so
// they also share its table lookups, and one sample of a facet.

typedef struct {
  RkMicrofacets facets;
  RkSpecularLobe specular;
  RkDiffuseLobe diffuse;
  RkMultipleScatteringLobe multiple_scattering;
  RkGlassLobe glass;
  float specular_share;  ///< Of the sampled facets. Glass takes the rest.
} RkBaseLayer;

/// Metal and plastic. Returns how much light the specular lobe reflects.
RK_INLINE float rk_set_up_opaque(RkBaseLayer* base, RkLayerStack* stack, float metal, float plastic,
                                 float3 plastic_f0) {
  const RkSurface* surface = stack->surface;
  // Diffuse transmission takes its share from the diffuse lobe alone.
  stack->weight = RK_HAS_EXTRA_LOBES ? plastic * surface->diffuse_transmission : 0.0f;
  const float diffuse = plastic - stack->weight;
  base->diffuse = rk_bare_diffuse(surface->base_color, diffuse);
  base->specular.f0 = base->multiple_scattering.color = rk_splat3(0.0f);
  base->specular.f90 = 0.0f;
  if (metal <= 0.0f && plastic * surface->specular <= 0.0f) {
    stack->cosine_weight += diffuse * rk_max3(surface->base_color);
    return 0.0f;
  }
  const float3 metal_f0 = rk_iridescent_f0(stack, surface->base_color);
  base->specular.f0 = metal_f0 * metal + plastic_f0 * plastic;
  base->specular.f90 = metal + surface->specular * plastic;
  const float2 albedo = rk_specular_albedo(stack->albedos, base->facets, stack->wo);
  const float2 mean = rk_mean_specular_albedo(stack->albedos, base->facets);
  stack->specular_layer = make_float2(rk_max3(plastic_f0), surface->specular);
  const float entering = rk_cover_diffuse(&base->diffuse, stack->specular_layer, albedo, mean);
  stack->cosine_weight += diffuse * entering * rk_max3(surface->base_color);
  stack->cosine_weight +=
      rk_set_up_multiple_scattering(&base->multiple_scattering, metal, metal_f0, albedo, mean);
  return rk_specular_reflectance(&base->specular, albedo);
}

RK_INLINE float rk_set_up_base(RkBaseLayer* base, RkLayerStack* stack) {
  const RkSurface* surface = stack->surface;
  base->facets = rk_microfacets(surface->roughness, surface->anisotropy);
  const float weight = fmax(stack->weight, 0.0f);
  const float metal = weight * surface->metallic, glass = (weight - metal) * surface->transmission;
  const float3 plain_f0 = fmin(surface->specular_color * rk_ior_to_f0(surface->ior), rk_splat3(1.0f));
  const float3 f0 = rk_iridescent_f0(stack, plain_f0) * surface->specular;
  const float specular = rk_set_up_opaque(base, stack, metal, weight - metal - glass, f0);
  base->glass = rk_no_glass();
  base->specular_share = 1.0f;
  if (glass > 0.0f) {
    base->glass = rk_glass(stack, base->facets, glass, f0);
    base->specular_share = specular / (specular + glass);
  }
  stack->is_rough |= (specular > 0.0f && !base->facets.is_smooth) || !base->glass.is_smooth;
  return specular + glass;
}

RK_INLINE RkScattering rk_evaluate_base(const RkBaseLayer* base, global const float2* albedos, float3 wo,
                                        float3 wi) {
  RkScattering sum = rk_no_scattering();
  if (!base->glass.is_smooth && wi.z != 0.0f) {
    sum = rk_evaluate_glass(&base->glass, base->facets.alpha, wo, wi);
    sum.density *= 1.0f - base->specular_share;
  }
  if (!(wi.z > 0.0f)) return sum;
  float3 brdf = base->diffuse.color;
  if (base->specular.f90 > 0.0f) {
    const float2 albedo = rk_specular_albedo(albedos, base->facets, wi);
    brdf = rk_diffuse_brdf(&base->diffuse, albedo) +
           rk_multiple_scattering_brdf(&base->multiple_scattering, albedo);
    if (!base->facets.is_smooth) {
      const RkScattering specular = rk_evaluate_specular(&base->specular, base->facets.alpha, wo, wi);
      sum.value += specular.value;
      sum.density += base->specular_share * specular.density;
    }
  }
  sum.value += brdf * wi.z;
  return sum;
}

/// The diffuse lobe's part of rk_evaluate_base.
RK_INLINE float3 rk_diffuse_of_base(const RkBaseLayer* base, global const float2* albedos, float3 wi) {
  if (!(wi.z > 0.0f)) return rk_splat3(0.0f);
  if (base->specular.f90 <= 0.0f) return base->diffuse.color * wi.z;
  return rk_diffuse_brdf(&base->diffuse, rk_specular_albedo(albedos, base->facets, wi)) * wi.z;
}

RK_INLINE RkBsdfSample rk_sample_base(const RkBaseLayer* base, float3 wo, float2 u, float u_choice) {
  const float share = base->specular_share;
  const bool is_glass = u_choice >= share,
             is_smooth = is_glass ? base->glass.is_smooth : base->facets.is_smooth;
  const float3 facet = is_smooth ? make_float3(0.0f, 0.0f, 1.0f) : rk_ggx_sample(base->facets.alpha, wo, u);
  RkBsdfSample sample = rk_sample_specular(&base->specular, is_smooth, wo, facet);
  if (is_glass) sample = rk_sample_glass(&base->glass, wo, facet, rk_remap(u_choice, share, 1.0f - share));
  sample.weight *= 1.0f / (is_glass ? 1.0f - share : share);
  return sample;
}
