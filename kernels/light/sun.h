#pragma once

#include <light/sample.h>

// A disc at infinity, or a single direction.

RK_INLINE RkLightSample rk_sample_sun(const RkScene* scene, RkSunLight sun, float3 from, float2 u) {
  const float3 axis = rk_float3(sun.direction);
  const float height = sun.cone_height;
  RkLightSample sample = rk_no_light();
  sample.direction = height > 0.0f ? rk_sample_cone(axis, height, u) : axis;
  sample.distance = RK_FAR;
  sample.density = rk_cone_density(height);
  sample.weight = rk_float3(sun.color) * (height > 0.0f ? 2.0f * RK_PI * height : 1.0f);
  return sample;
}

RK_INLINE RkLightHit rk_intersect_sun(const RkScene* scene, RkSunLight sun, RkRay ray) {
  if (ray.reach < RK_FAR || !rk_within_cone(rk_float3(sun.direction), sun.cone_height, ray.direction))
    return rk_light_miss();
  return rk_light_hit(rk_float3(sun.color), rk_cone_density(sun.cone_height), RK_FAR);
}
