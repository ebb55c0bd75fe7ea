#pragma once

#include <geometry/scene.h>

// A uniform medium that only absorbs, by Beer's law.

RK_INLINE float3 rk_beer_transmittance(RkMedium medium, RkRay ray) {
  return rk_exp3(rk_float3(medium.extinction) * -ray.reach);
}

RK_INLINE float rk_sample_absorbing(RkMedium medium, RkRay ray, float2 u, float3* throughput) {
  *throughput *= rk_beer_transmittance(medium, ray);
  return ray.reach;
}
