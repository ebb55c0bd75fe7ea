#pragma once

#include <light/point.h>
#include <light/rect.h>
#include <light/sun.h>
#include <light/triangle.h>

// The kinds of light, as X(kind, member of RkLightParameters, sample, intersect, emitter). See
// docs/extending.md.
#define RK_LIGHT_KINDS(X)                                                                  \
  X(RK_LIGHT_TRIANGLE, triangle, rk_sample_triangle_light, RK_IN_BVH, rk_triangle_emitter) \
  X(RK_LIGHT_RECT, rect, rk_sample_rect, rk_intersect_rect, rk_rect_emitter)               \
  X(RK_LIGHT_POINT, point, rk_sample_point, rk_intersect_point, rk_point_emitter)          \
  X(RK_LIGHT_SUN, sun, rk_sample_sun, rk_intersect_sun, RK_DISTANT)

#define RK_IN_BVH(scene, light, ray) rk_light_miss()
#define RK_DISTANT(scene, light, u, u_side) rk_no_emitter()

/// One light alone, as if it had been the only choice.
RK_INLINE RkLightSample rk_sample_one_light(const RkScene* scene, RkLight light, float3 from, float2 u) {
#define RK_CASE(value, member, sample, intersect, emitter) \
  if (light.kind == value) return sample(scene, light.as.member, from, u);
  RK_LIGHT_KINDS(RK_CASE)
#undef RK_CASE
  return rk_no_light();
}

/// For the lights that have a size but are not in the BVH. They block nothing.
RK_INLINE RkLightHit rk_intersect_light(const RkScene* scene, RkLight light, RkRay ray) {
#define RK_CASE(value, member, sample, intersect, emitter) \
  if (light.kind == value) return intersect(scene, light.as.member, ray);
  RK_LIGHT_KINDS(RK_CASE)
#undef RK_CASE
  return rk_light_miss();
}

/// A point chosen evenly on a light that is not distant.
RK_INLINE RkEmitter rk_sample_emitter(const RkScene* scene, RkLight light, float2 u, float u_side) {
#define RK_CASE(value, member, sample, intersect, emitter) \
  if (light.kind == value) return emitter(scene, light.as.member, u, u_side);
  RK_LIGHT_KINDS(RK_CASE)
#undef RK_CASE
  return rk_no_emitter();
}
