#pragma once

#include <light/point.h>
#include <light/rect.h>
#include <light/sun.h>
#include <light/triangle.h>

// The kinds of light, as X(kind, member of RkLightParameters, sample, intersect). See docs/extending.md.
#define RK_LIGHT_KINDS(X)                                             \
  X(RK_LIGHT_TRIANGLE, triangle, rk_sample_triangle_light, RK_IN_BVH) \
  X(RK_LIGHT_RECT, rect, rk_sample_rect, rk_intersect_rect)           \
  X(RK_LIGHT_POINT, point, rk_sample_point, rk_intersect_point)       \
  X(RK_LIGHT_SUN, sun, rk_sample_sun, rk_intersect_sun)

#define RK_IN_BVH(light, ray) rk_light_miss()

/// One light alone, as if it had been the only choice.
RK_INLINE RkLightSample rk_sample_one_light(const RkScene* scene, RkLight light, float3 from, float2 u) {
#define RK_CASE(value, member, sample, intersect) \
  if (light.kind == value) return sample(scene, light.as.member, from, u);
  RK_LIGHT_KINDS(RK_CASE)
#undef RK_CASE
  return rk_no_light();
}

/// For the lights that have a size but are not in the BVH. They block nothing.
RK_INLINE RkLightHit rk_intersect_light(RkLight light, RkRay ray) {
#define RK_CASE(value, member, sample, intersect) \
  if (light.kind == value) return intersect(light.as.member, ray);
  RK_LIGHT_KINDS(RK_CASE)
#undef RK_CASE
  return rk_light_miss();
}
