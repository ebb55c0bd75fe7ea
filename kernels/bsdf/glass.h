#pragma once

#include <bsdf/lobe.h>

// GGX reflection and refraction (Walter and others 2007). A thin sheet transmits along the mirror image of
// its reflection.

typedef struct {
  float weight;  ///< With the correction for roughness.
  float eta;     ///< The index beyond the surface, over that on the viewer's side.
  float3 f0, tint;
  float f90;
  bool is_thin, is_smooth;
} RkGlassLobe;

/// The albedo table's last coordinate is the root of the head-on amplitude, over this: 1 is an index of 4.6.
#define RK_GLASS_AXIS_END 0.8f

RK_INLINE float rk_glass_albedo(global const float2* tables, float roughness, float eta, float cosine) {
  const float contrast = sqrt(fabs(eta - 1.0f) / (eta + 1.0f)) / RK_GLASS_AXIS_END;
  const float2 both =
      rk_table_3d(tables + RK_GLASS_TABLE, RK_GLASS_SIDE, rk_safe_sqrt(cosine), roughness, contrast);
  return eta >= 1.0f ? both.x : both.y;
}

RK_INLINE RkGlassLobe rk_no_glass() {
  const RkGlassLobe glass = {0.0f, 1.0f, rk_splat3(0.0f), rk_splat3(0.0f), 0.0f, true, true};
  return glass;
}

RK_INLINE RkGlassLobe rk_glass(const RkLayerStack* stack, RkMicrofacets facets, float weight, float3 f0) {
  const RkSurface* surface = stack->surface;
  const float ior = fmax(surface->ior, 0.1f);
  RkGlassLobe glass;
  glass.is_thin = (surface->flags & RK_MATERIAL_THIN) != 0u;
  glass.eta = surface->from_behind && !glass.is_thin ? 1.0f / ior : ior;
  glass.is_smooth = facets.is_smooth || (!glass.is_thin && fabs(ior - 1.0f) < 1e-3f);
  glass.f0 = f0;
  glass.f90 = surface->specular;
  // Light crosses a solid's surface twice, and should end up with the base colour.
  const float3 color = surface->base_color;
  glass.tint = glass.is_thin ? color : make_float3(sqrt(color.x), sqrt(color.y), sqrt(color.z));
  glass.weight = weight;
  if (glass.is_smooth) return glass;
  // Scaled by what single scattering loses (Turquin 2019).
  if (glass.is_thin) {
    const float2 albedo = rk_specular_albedo(stack->albedos, facets, stack->wo);
    glass.weight /= albedo.x + albedo.y;
  } else {
    glass.weight /=
        rk_glass_albedo(stack->albedos, sqrt(sqrt(facets.alpha.x * facets.alpha.y)), glass.eta, stack->wo.z);
  }
  return glass;
}

/// The exact Fresnel curve, stretched to run between the material's own f0 and f90.
RK_INLINE float3 rk_glass_fresnel(const RkGlassLobe* glass, float cosine) {
  const float exact = rk_fresnel(cosine, glass->eta), head_on = rk_ior_to_f0(glass->eta);
  if (exact >= 1.0f) return rk_splat3(1.0f);
  const float3 stretched = mix(glass->f0, rk_splat3(glass->f90), (exact - head_on) / (1.0f - head_on));
  return make_float3(fmax(stretched.x, 0.0f), fmax(stretched.y, 0.0f), fmax(stretched.z, 0.0f));
}

RK_INLINE RkScattering rk_evaluate_glass(const RkGlassLobe* glass, float2 alpha, float3 wo, float3 wi) {
  const bool transmitted = wi.z < 0.0f, refracted = transmitted && !glass->is_thin;
  if (!refracted) wi.z = fabs(wi.z);
  float3 facet = rk_normalize(refracted ? wo + wi * glass->eta : wo + wi);
  if (facet.z < 0.0f) facet = -facet;
  const float out = dot(wo, facet), in = dot(wi, facet);
  if (!(out > 0.0f) || (refracted && in >= 0.0f)) return rk_no_scattering();
  const float jacobian = refracted ? out * -in / rk_square(in + out / glass->eta) : 0.25f;
  const float density = rk_ggx_vndf(alpha, wo, facet) * jacobian;
  const float3 reflectance = rk_glass_fresnel(glass, out);
  const float probability = transmitted ? 1.0f - rk_max3(reflectance) : rk_max3(reflectance);
  float3 color = transmitted ? glass->tint * probability : reflectance;
  if (refracted) color *= 1.0f / rk_square(glass->eta);
  return rk_scattering(color * (glass->weight * density * rk_ggx_g2_over_g1(alpha, wo, wi)),
                       probability * density);
}

/// `u_choice` picks reflection or transmission at that facet.
RK_INLINE RkBsdfSample rk_sample_glass(const RkGlassLobe* glass, float3 wo, float3 facet, float u_choice) {
  const float3 reflectance = rk_glass_fresnel(glass, dot(wo, facet));
  const bool transmitted = u_choice >= rk_max3(reflectance);
  float3 wi = rk_reflect(-wo, facet);
  float3 weight = (transmitted ? glass->tint : reflectance * (1.0f / rk_max3(reflectance))) * glass->weight;
  if (transmitted && glass->is_thin) wi.z = -wi.z;
  if (transmitted && !glass->is_thin) {
    wi = rk_refract(wo, facet, glass->eta);
    weight *= 1.0f / rk_square(glass->eta);
  }
  return rk_lobe_sample(wi, transmitted, glass->is_smooth, weight);
}
