#pragma once

#include <light/profile.h>
#include <light/sample.h>

// Point and spot lights. With a radius they are spheres, sampled by the cone that they fill.

/// What a spot's cone and a profile leave of the light, times the window function that glTF gives for its
/// range.
RK_INLINE float rk_point_falloff(const RkScene* scene, RkPointLight light, float3 towards_light,
                                 float distance2) {
  const float cone = -dot(rk_float3(light.axis), towards_light) * light.falloff_scale + light.falloff_offset;
  return rk_square(rk_saturate(cone)) * rk_profile_value(scene, light, -towards_light) *
         (1.0f - rk_square(fmin(distance2 * light.inverse_range2, 1.0f)));
}

/// 1 - cos of the cone that a sphere fills, or 0 where it counts as a point.
RK_INLINE float rk_sphere_cone(float radius, float distance2) {
  const float sine2 = radius * radius / distance2;
  return sine2 > 1e-9f && sine2 < 1.0f ? sine2 / (1.0f + sqrt(1.0f - sine2)) : 0.0f;
}

RK_INLINE float rk_sphere_distance(float3 to_centre, float radius, float3 direction) {
  const float along = dot(to_centre, direction);
  const float3 aside = to_centre - direction * along;
  return along - rk_safe_sqrt(radius * radius - dot(aside, aside));
}

RK_INLINE RkLightSample rk_sample_point(const RkScene* scene, RkPointLight light, float3 from, float2 u) {
  const float3 to_centre = rk_float3(light.position) - from;
  const float distance2 = dot(to_centre, to_centre), height = rk_sphere_cone(light.radius, distance2);
  RkLightSample sample = rk_no_light();
  sample.distance = sqrt(distance2);
  sample.direction = to_centre * (1.0f / sample.distance);
  sample.density = rk_cone_density(height);
  sample.weight =
      rk_float3(light.intensity) * (rk_point_falloff(scene, light, sample.direction, distance2) / distance2);
  if (height > 0.0f) {
    sample.direction = rk_sample_cone(sample.direction, height, u);
    sample.distance = rk_sphere_distance(to_centre, light.radius, sample.direction);
    sample.weight *= 2.0f / (2.0f - height);
  }
  return sample;
}

RK_INLINE RkLightHit rk_intersect_point(const RkScene* scene, RkPointLight light, RkRay ray) {
  const float3 to_centre = rk_float3(light.position) - ray.origin, axis = rk_normalize(to_centre);
  const float radius = light.radius, distance2 = dot(to_centre, to_centre),
              height = rk_sphere_cone(radius, distance2);
  if (height <= 0.0f || !rk_within_cone(axis, height, ray.direction)) return rk_light_miss();
  const float distance = rk_sphere_distance(to_centre, radius, ray.direction);
  if (distance > ray.reach) return rk_light_miss();
  return rk_light_hit(rk_float3(light.intensity) *
                          (rk_point_falloff(scene, light, axis, distance2) / (RK_PI * radius * radius)),
                      rk_cone_density(height), distance);
}

RK_INLINE RkEmitter rk_point_emitter(const RkScene* scene, RkPointLight light, float2 u, float u_side) {
  const float3 normal =
      light.radius > 0.0f ? rk_sample_cone(make_float3(0.0f, 0.0f, 1.0f), 2.0f, u) : rk_splat3(0.0f);
  RkEmitter emitter = rk_emitter(rk_float3(light.position) + normal * light.radius, normal, rk_splat3(0.0f),
                                 4.0f * RK_PI * rk_square(light.radius));
  // A sphere's area is four times what it shows.
  emitter.intensity = rk_float3(light.intensity) * (light.radius > 0.0f ? 4.0f : 1.0f);
  emitter.spot = light;
  return emitter;
}
