#pragma once

#include <bsdf/bsdf.h>
#include <geometry/trace.h>
#include <light/emission.h>
#include <medium/medium.h>

// The light that arrives along a ray or at a surface, and what is lost on the way.

/// The environment's radiance from that direction.
RK_INLINE float3 rk_environment(const RkScene* scene, float3 direction) {
  return rk_sky_at(scene, rk_sky_uv(scene, direction));
}

/// One sample of the light that comes straight from a source, scattered by the surface. It leaves a share
/// for rk_light_met to find along the ray of rk_sample_bsdf, so use the two together.
RK_INLINE float3 rk_direct_light(RkScene* scene, const RkSurface* surface, const RkBsdf* bsdf,
                                 RkRandom* random) {
  const RkLightSample light = rk_sample_light(scene, surface->position, random);
  const RkScattering scattering = rk_evaluate_bsdf(scene, bsdf, light.direction);
  const float3 found = scattering.value * light.weight;
  if (!(rk_max3(found) > 0.0f) || rk_occluded(scene, rk_shadow_ray(surface, light))) return rk_splat3(0.0f);
  return light.density > 0.0f ? found * rk_mis_weight(light.density, scattering.density) : found;
}

/// The light that a ray meets: emission, lights with a size, or the environment. `density` is that of the
/// RkBsdfSample that made the ray, or 0 to count all of it. `surface` is not read after a miss.
RK_INLINE float3 rk_light_met(const RkScene* scene, RkRay ray, RkHit hit, const RkSurface* surface,
                              float density) {
  return rk_emission_along(scene, ray, hit, surface, rk_mis_context(scene, density), false);
}

/// The same for a camera ray. It leaves out hidden lights, and on a film with alpha the environment.
RK_INLINE float3 rk_light_seen(const RkScene* scene, RkRay ray, RkHit hit, const RkSurface* surface) {
  if (RK_HAS_BACKDROP && !rk_is_hit(hit) && !scene->world.backdrop.shows_lights) return rk_splat3(0.0f);
  RkMisContext mis = rk_mis_context(scene, 0.0f);
  mis.distant_share = 0.0f;
  return rk_emission_along(scene, ray, hit, surface, mis, true);
}

/// An unbiased estimate of the light that gets along the ray, through cut-outs, thin glass and panes.
RK_INLINE float3 rk_transmittance(RkScene* scene, RkRay ray) { return rk_trace_transmittance(scene, ray); }

/// What is left of light that has come so far to this surface. Only the inside of a solid absorbs.
RK_INLINE float3 rk_absorption(const RkScene* scene, const RkSurface* surface, float distance) {
  if (!RK_HAS_MEDIA || !surface->from_behind || (surface->flags & RK_MATERIAL_OPEN)) return rk_splat3(1.0f);
  return rk_medium_transmittance(rk_load_medium(scene, scene->materials[surface->material].solid),
                                 rk_ray(surface->position, surface->normal, distance));
}

/// For paths that start at a light: the share of the flux arriving along `ray` that leaves in `direction`,
/// for each unit of solid angle. It is the camera's BSDF, since shading normals make that asymmetric (Veach
/// 1997).
RK_INLINE float3 rk_scatter_flux(const RkScene* scene, const RkSurface* surface, RkRay ray,
                                 float3 direction) {
  const float leaving = dot(direction, surface->geometric_normal),
              arriving = -dot(ray.direction, surface->geometric_normal);
  RkSurface seen = *surface;
  if (leaving < 0.0f) {
    seen.from_behind = !seen.from_behind;
    seen.geometric_normal = -seen.geometric_normal;
    seen.normal = -seen.normal;
    seen.coat_normal = -seen.coat_normal;
  }
  seen.normal = rk_face_viewer(seen.normal, direction);
  const RkBsdf bsdf = rk_bsdf(scene, &seen, rk_ray(surface->position, -direction, RK_FAR));
  return rk_evaluate_bsdf(scene, &bsdf, -ray.direction).value * (fabs(leaving) / fmax(arriving, 1e-4f));
}
