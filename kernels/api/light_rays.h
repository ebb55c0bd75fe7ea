#pragma once

#include <api/light_points.h>
#include <api/scene.h>
#include <geometry/trace.h>

// Rays that start at the scene's lights.

typedef struct {
  RkRay ray;
  float3 flux;  ///< Its mean over many rays is the power of all lights.

  // The rest is not part of <raykiln.h>'s promise.
  float inverse_range2;
} RkLightRay;

/// The sun and the environment shine through the sphere around the models.
RK_INLINE RkLightRay rk_emit_from_sky(RkScene* scene, RkLightSample light, float2 u) {
  const float radius = scene->world.radius;
  const float3 start =
      rk_scene_centre(scene) +
      rk_to_world(rk_frame_around(light.direction), rk_around_z(1.01f * radius, radius * sqrt(u.x), u.y));
  RkLightRay emitted = {rk_ray(start, -light.direction, RK_FAR), light.weight * (RK_PI * radius * radius),
                        0.0f};
  // The ground reaches beyond that sphere.
  if (rk_occluded(scene, rk_ray(start, light.direction, RK_FAR))) emitted.flux = rk_splat3(0.0f);
  return emitted;
}

/// A spot or a point fills its cone evenly, and a surface emits by the cosine.
RK_INLINE RkLightRay rk_emit_from_point(const RkScene* scene, RkEmitter emitter, float2 u) {
  const bool is_spot = emitter.spot.falloff_scale > 0.0f, fills_cone = is_spot || emitter.area <= 0.0f;
  const float height = is_spot ? 1.0f + emitter.spot.falloff_offset / emitter.spot.falloff_scale : 2.0f;
  const float3 direction = fills_cone ? rk_sample_cone(rk_float3(emitter.spot.axis), height, u)
                                      : rk_cosine_direction(emitter.normal, u);
  const float cosine = emitter.area > 0.0f ? fmax(dot(direction, emitter.normal), 0.0f) : 1.0f;
  // A point light may lie in a ceiling.
  const float3 start = emitter.position + direction * (2e-6f * rk_max3(rk_abs3(emitter.position)));
  const RkLightRay emitted = {rk_ray(start, direction, RK_FAR),
                              emitter.intensity * (rk_point_falloff(scene, emitter.spot, -direction, 0.0f) *
                                                   (fills_cone ? cosine / rk_cone_density(height) : RK_PI)),
                              emitter.spot.inverse_range2};
  return emitted;
}

/// Picks among all lights by their strength.
RK_INLINE RkLightRay rk_emit_light(RkScene* scene, RkRandom* random) {
  const RkLightPoint point = rk_pick_light_point(scene, rk_splat3(0.0f), false, random);
  const float2 u = rk_random2(random);
  RkLightRay emitted;
  if (point.light - 1u < scene->world.light_count && scene->lights[point.light - 1u].kind != RK_LIGHT_SUN) {
    const RkLight light = scene->lights[point.light - 1u];
    emitted = rk_emit_from_point(
        scene,
        rk_sample_emitter(scene, light, make_float2(point.u, point.v), rk_random_independent(random, 0u)), u);
  } else {
    emitted = rk_emit_from_sky(scene, rk_light_from(scene, point, rk_splat3(0.0f)), u);
  }
  emitted.flux *= 1.0f / point.probability;
  return emitted;
}

/// The flux that is left so far along the ray. A light with a `range` fades.
RK_INLINE float3 rk_flux_at(RkLightRay emitted, float distance) {
  return emitted.flux * (1.0f - rk_square(fmin(distance * distance * emitted.inverse_range2, 1.0f)));
}
