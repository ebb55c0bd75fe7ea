#pragma once

#include <light/sampler.h>

// The emitted light that a ray finds, weighted against light sampling by multiple importance sampling.

/// The light sampling that took place before a ray, which could have found what the ray finds.
typedef struct {
  float density;  ///< The ray's own; 0 where no light was sampled.
  global const float* table;
  float travelled;  ///< From there to the ray's origin, straight through glass.
} RkMisContext;

RK_INLINE RkMisContext rk_mis_context(const RkScene* scene, float density) {
  const RkMisContext mis = {density, scene->light_cdfs, 0.0f};
  return mis;
}

RK_INLINE float rk_emission_weight(RkMisContext mis, float light_density) {
  return mis.density > 0.0f ? rk_mis_weight(mis.density, light_density) : 1.0f;
}

/// All the light that is emitted back along a ray: by the surface that it hits, or else the environment, and
/// by lights on the way.
RK_INLINE float3 rk_emission_along(const RkScene* scene, RkRay ray, RkHit hit, const RkSurface* surface,
                                   RkMisContext mis, bool from_camera) {
  float3 sum = rk_splat3(0.0f);
  if (mis.travelled > 0.0f) {
    ray.origin -= ray.direction * mis.travelled;
    hit.distance += mis.travelled;
  }
  if (!rk_is_hit(hit)) {
    const float2 uv = rk_sky_uv(scene, ray.direction);
    sum = rk_sky_at(scene, uv);
    if (mis.density > 0.0f) sum *= rk_emission_weight(mis, rk_sky_density(scene, mis.table, uv));
  } else if (rk_max3(surface->emission) > 0.0f) {
    sum = surface->emission *
          rk_emission_weight(mis, rk_emitter_density(scene, mis.table, surface, ray, hit.distance));
  }
  ray.reach = rk_is_hit(hit) ? hit.distance : RK_FAR;
  for (uint i = 0; i < scene->world.intersectable_lights; ++i) {
    const RkLight light = scene->lights[i];
    if (from_camera && light.hidden_from_camera) continue;
    const RkLightHit found = rk_intersect_light(light, ray);
    if (found.density > 0.0f && (mis.travelled == 0.0f || found.distance > mis.travelled))
      sum += found.radiance * rk_emission_weight(mis, found.density * rk_light_probability(mis.table, light));
  }
  return sum;
}
