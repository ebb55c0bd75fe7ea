#pragma once

#include <math/sampling.h>
#include <shading/surface.h>

// What every kind of light returns, and the shadow ray to a sample.

typedef struct {
  float3 direction;  ///< Towards the light.
  float distance;    ///< RK_FAR for the sun and the environment.
  float3 weight;     ///< Radiance over density; black where there is no light.
  float density;     ///< In solid angle; 0 for a light of no size, which no ray can hit.

  // The rest is not part of <raykiln.h>'s promise.
  int entry;  ///< Of the light table.
  bool is_one_of_many;
} RkLightSample;

typedef struct {
  float3 radiance;
  float density;  ///< In solid angle, of sampling that direction from the ray's origin; 0 for a miss.
  float distance;
} RkLightHit;

RK_INLINE RkLightSample rk_no_light() {
  RkLightSample sample;
  sample.direction = make_float3(0.0f, 1.0f, 0.0f);
  sample.distance = RK_FAR;
  sample.weight = rk_splat3(0.0f);
  sample.density = 0.0f;
  sample.entry = 0;
  sample.is_one_of_many = false;
  return sample;
}

/// Its luminance; RK_FAR for a light of no size.
RK_INLINE float rk_sampled_radiance(RkLightSample light) {
  return light.density > 0.0f ? rk_luminance(light.weight) * light.density : RK_FAR;
}

RK_INLINE RkLightHit rk_light_hit(float3 radiance, float density, float distance) {
  const RkLightHit hit = {radiance, density, distance};
  return hit;
}

RK_INLINE RkLightHit rk_light_miss() { return rk_light_hit(rk_splat3(0.0f), 0.0f, 0.0f); }

/// A point of a light, from which a photon can start.
typedef struct {
  float3 position;
  float3 normal;     ///< Zero for a light of no size.
  float3 intensity;  ///< Radiance times the light's area, where it has one.
  float area;
  RkPointLight spot;  ///< Only its axis, falloff, range and profile count.
} RkEmitter;

RK_INLINE RkEmitter rk_emitter(float3 position, float3 normal, float3 radiance, float area) {
  RkEmitter emitter;
  emitter.position = position;
  emitter.normal = normal;
  emitter.intensity = radiance * area;
  emitter.area = area;
  emitter.spot.axis = rk_pack3(make_float3(0.0f, 1.0f, 0.0f));
  emitter.spot.falloff_scale = emitter.spot.inverse_range2 = 0.0f;
  emitter.spot.falloff_offset = 1.0f;
  emitter.spot.profile = emitter.spot.profile_zero = RK_NONE;
  return emitter;
}

RK_INLINE RkEmitter rk_no_emitter() {
  return rk_emitter(rk_splat3(0.0f), rk_splat3(0.0f), rk_splat3(0.0f), 0.0f);
}

/// The ray that finds whether a light sampled from `from` shines on `origin`, which lies close by.
RK_INLINE RkRay rk_ray_to_light(float3 origin, float3 from, RkLightSample light) {
  if (light.distance >= RK_FAR) return rk_ray(origin, light.direction, RK_FAR);
  const float3 offset = from - origin + light.direction * fmax(light.distance, 0.0f);
  const float distance = rk_length(offset);
  // A point light may lie in a ceiling.
  return rk_ray(origin, offset * (1.0f / distance), light.distance > 0.0f ? distance * (1.0f - 1e-5f) : 0.0f);
}

RK_INLINE RkRay rk_shadow_ray(const RkSurface* surface, RkLightSample light) {
  return rk_ray_to_light(rk_spawn_origin(surface, light.direction), surface->position, light);
}
