#pragma once

#include <bsdf/albedo.h>
#include <shading/spectrum.h>
#include <shading/surface.h>

// A surface's material as a sum of lobes, for one viewing direction. From the top: a plain mirror, the
// clear coat, sheen, and then metal, plastic and glass side by side. docs/light.md gives the model.

typedef struct {
  RkFrame frame;
  float3 wo;  ///< Towards the viewer, in `frame`.
  float roughness, anisotropy;
  float2 alpha;
  bool smooth;

  // Metal and plastic share one GGX lobe, because Schlick's Fresnel is linear in these.
  float3 f0, f90;
  float3 rebound;  ///< Metal's light that needs more than one facet (Kulla and Conty 2017).
  float3 diffuse;
  float2 varnish;  ///< The f0 and f90 that stand between the light and `diffuse`.

  float glass;  ///< Its weight, with the correction for roughness.
  float eta;
  float3 glass_f0, tint;
  float glass_f90;
  bool thin, smooth_glass;

  float3 sheen;
  float sheen_roughness;
  float coat, coat_alpha;
  float3 coat_normal;  ///< In `frame`.
  float3 mirror;

  // The probabilities of sampling each lobe. `cosine` serves diffuse, rebound and sheen.
  float cosine_probability, specular_probability, glass_probability, coat_probability, mirror_probability;
} RkBsdf;

#define RK_COAT_F0 0.04f

RK_INLINE float3 rk_at_most_one(float3 c) {
  return make_float3(fmin(c.x, 1.0f), fmin(c.y, 1.0f), fmin(c.z, 1.0f));
}

/// The f0 with which Schlick's formula gives the film's reflectance at this viewing angle.
RK_INLINE float3 rk_iridescent_f0(const RkScene* scene, const RkSurface* surface, float3 f0, float cosine) {
  if (!RK_HAS_EXTRA_LOBES || surface->iridescence <= 0.0f || surface->film_thickness <= 0.0f) return f0;
  const float film_ior = scene->materials[surface->material].iridescence_ior;
  const float3 film = rk_film_reflectance(f0, film_ior, surface->film_thickness, cosine);
  const float edge = fmin(rk_schlick_weight(cosine), 0.999f);
  const float3 matched = (film - rk_splat3(edge)) * (1.0f / (1.0f - edge));
  return mix(f0, make_float3(rk_saturate(matched.x), rk_saturate(matched.y), rk_saturate(matched.z)),
             surface->iridescence);
}

/// Sets up the mirror, the coat and the sheen, and returns the share of light that they let through.
RK_INLINE float rk_set_up_layers(const RkScene* scene, const RkSurface* surface, RkBsdf* bsdf) {
  bsdf->mirror = rk_float3(scene->materials[surface->material].mirror);
  bsdf->mirror_probability = rk_max3(bsdf->mirror);
  float left = 1.0f - bsdf->mirror_probability;

  if (surface->clearcoat > 0.0f) {
    bsdf->coat = left * surface->clearcoat;
    bsdf->coat_alpha = rk_ggx_alpha(surface->clearcoat_roughness, 0.0f).x;
    bsdf->coat_normal = rk_to_local(bsdf->frame, surface->coat_normal);
    const float2 albedo =
        rk_ggx_albedo(scene->albedos, surface->clearcoat_roughness, dot(bsdf->wo, bsdf->coat_normal));
    bsdf->coat_probability = bsdf->coat * (RK_COAT_F0 * albedo.x + albedo.y);
    left -= bsdf->coat_probability;
  }
  if (rk_max3(surface->sheen_color) > 0.0f) {
    // The lobe is an empirical fit, and returns more than it gets at grazing angles.
    const float albedo = rk_sheen_albedo(scene->albedos, surface->sheen_roughness, bsdf->wo.z);
    bsdf->sheen = surface->sheen_color * (left / fmax(albedo, 1.0f));
    bsdf->sheen_roughness = surface->sheen_roughness;
    bsdf->cosine_probability = rk_max3(bsdf->sheen) * albedo;
    left -= bsdf->cosine_probability;
  }
  return fmax(left, 0.0f);
}

RK_INLINE void rk_set_up_opaque(const RkScene* scene, const RkSurface* surface, float metal, float plastic,
                                float3 plastic_f0, RkBsdf* bsdf) {
  bsdf->diffuse = surface->base_color * (plastic / RK_PI);
  if (metal <= 0.0f && plastic * surface->specular <= 0.0f) {
    bsdf->cosine_probability += plastic * rk_max3(surface->base_color);
    return;
  }
  const float3 metal_f0 = rk_iridescent_f0(scene, surface, surface->base_color, bsdf->wo.z);
  bsdf->f0 = metal_f0 * metal + plastic_f0 * plastic;
  bsdf->f90 = rk_splat3(metal + surface->specular * plastic);
  const float2 albedo = rk_specular_albedo(scene->albedos, bsdf->roughness, bsdf->anisotropy, bsdf->wo);
  const float2 mean = rk_mean_specular_albedo(scene->albedos, bsdf->roughness, bsdf->anisotropy);
  bsdf->specular_probability = rk_max3(bsdf->f0 * albedo.x + bsdf->f90 * albedo.y);

  // Light that the varnish lets in, and lets out again: reciprocal, and lossless over a white base.
  bsdf->varnish = make_float2(rk_max3(plastic_f0), surface->specular);
  const float entering = rk_saturate(1.0f - dot(bsdf->varnish, albedo));
  bsdf->diffuse *= entering / fmax(1.0f - dot(bsdf->varnish, mean), 1e-3f);
  bsdf->cosine_probability += plastic * entering * rk_max3(surface->base_color);

  const float missed = rk_saturate(1.0f - albedo.x - albedo.y), mean_missed = 1.0f - mean.x - mean.y;
  if (metal > 0.0f && mean_missed > 1e-3f) {
    const float3 fresnel = mix(metal_f0, rk_splat3(1.0f), 1.0f / 21.0f);
    const float3 color =
        fresnel * fresnel * (metal * (1.0f - mean_missed)) / (rk_splat3(1.0f) - fresnel * mean_missed);
    bsdf->rebound = color * (missed / (RK_PI * mean_missed));
    bsdf->cosine_probability += rk_max3(color) * missed;
  }
}

RK_INLINE void rk_set_up_glass(const RkScene* scene, const RkSurface* surface, float weight, float3 f0,
                               RkBsdf* bsdf) {
  bsdf->thin = (surface->flags & RK_MATERIAL_THIN) != 0u;
  const float ior = fmax(surface->ior, 0.1f);
  bsdf->eta = surface->from_behind && !bsdf->thin ? 1.0f / ior : ior;
  bsdf->smooth_glass = bsdf->smooth || (!bsdf->thin && fabs(ior - 1.0f) < 1e-3f);
  bsdf->glass_f0 = f0;
  bsdf->glass_f90 = surface->specular;
  // Light crosses a solid's surface twice, and should end up with the base colour.
  const float3 color = surface->base_color;
  bsdf->tint = bsdf->thin ? color : make_float3(sqrt(color.x), sqrt(color.y), sqrt(color.z));
  bsdf->glass = bsdf->glass_probability = weight;
  if (bsdf->smooth_glass) return;
  // Scaled by what single scattering loses (Turquin 2019).
  if (bsdf->thin) {
    const float2 albedo = rk_specular_albedo(scene->albedos, bsdf->roughness, bsdf->anisotropy, bsdf->wo);
    bsdf->glass /= albedo.x + albedo.y;
  } else {
    bsdf->glass /=
        rk_glass_albedo(scene->albedos, sqrt(sqrt(bsdf->alpha.x * bsdf->alpha.y)), bsdf->eta, bsdf->wo.z);
  }
}

/// How the surface scatters light back along `ray`.
RK_INLINE RkBsdf rk_bsdf(const RkScene* scene, const RkSurface* surface, RkRay ray) {
  const float3 black = rk_splat3(0.0f);
  RkBsdf bsdf;
  bsdf.roughness = surface->roughness;
  bsdf.anisotropy = surface->anisotropy;
  bsdf.frame = bsdf.anisotropy > 0.0f ? rk_frame_along(surface->normal, surface->tangent)
                                      : rk_frame_around(surface->normal);
  bsdf.wo = rk_to_local(bsdf.frame, -ray.direction);
  bsdf.wo.z = fmax(bsdf.wo.z, 1e-4f);
  bsdf.alpha = rk_ggx_alpha(bsdf.roughness, bsdf.anisotropy);
  bsdf.smooth = bsdf.alpha.x <= RK_MIN_ALPHA;
  bsdf.f0 = bsdf.f90 = bsdf.rebound = bsdf.glass_f0 = bsdf.tint = bsdf.sheen = bsdf.mirror =
      bsdf.coat_normal = black;
  bsdf.varnish = make_float2(0.0f, 0.0f);
  bsdf.glass = bsdf.glass_f90 = bsdf.coat = bsdf.coat_alpha = bsdf.sheen_roughness = 0.0f;
  bsdf.eta = 1.0f;
  bsdf.thin = bsdf.smooth_glass = true;
  bsdf.cosine_probability = bsdf.specular_probability = bsdf.glass_probability = bsdf.coat_probability = bsdf.mirror_probability =
      0.0f;

  const float base = RK_HAS_EXTRA_LOBES ? rk_set_up_layers(scene, surface, &bsdf) : 1.0f;
  const float metal = base * surface->metallic, glass = (base - metal) * surface->transmission;
  const float3 plain_f0 = rk_at_most_one(surface->specular_color * rk_ior_to_f0(surface->ior));
  const float3 f0 = rk_iridescent_f0(scene, surface, plain_f0, bsdf.wo.z) * surface->specular;
  rk_set_up_opaque(scene, surface, metal, base - metal - glass, f0, &bsdf);
  if (glass > 0.0f) rk_set_up_glass(scene, surface, glass, f0, &bsdf);

  const float total =
      bsdf.cosine_probability + bsdf.specular_probability + bsdf.glass_probability + bsdf.coat_probability + bsdf.mirror_probability;
  const float scale = total > 1e-12f ? 1.0f / total : 0.0f;
  bsdf.cosine_probability *= scale;
  bsdf.specular_probability *= scale;
  bsdf.glass_probability *= scale;
  bsdf.coat_probability *= scale;
  bsdf.mirror_probability *= scale;
  return bsdf;
}

/// Whether any lobe is rough enough for a sampled light to matter.
RK_INLINE bool rk_bsdf_is_rough(const RkBsdf* bsdf) {
  return bsdf->cosine_probability > 0.0f || (bsdf->specular_probability > 0.0f && !bsdf->smooth) ||
         !bsdf->smooth_glass || bsdf->coat_alpha > RK_MIN_ALPHA;
}
