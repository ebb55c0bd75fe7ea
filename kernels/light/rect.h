#pragma once

#include <light/patch.h>

// A rectangle that emits from its front.

RK_INLINE RkLightSample rk_sample_rect(const RkScene* scene, RkRectLight rect, float3 from, float2 u) {
  return rk_sample_patch(rect.patch, u, rk_float3(rect.radiance), 1.0f, from);
}

RK_INLINE RkLightHit rk_intersect_rect(const RkScene* scene, RkRectLight rect, RkRay ray) {
  float2 at;
  float distance;
  const float density = rk_intersect_patch_plane(rect.patch, ray, &at, &distance);
  if (!(fmin(at.x, at.y) >= 0.0f && fmax(at.x, at.y) <= 1.0f)) return rk_light_miss();
  return rk_light_hit(rk_float3(rect.radiance), density, distance);
}

RK_INLINE RkEmitter rk_rect_emitter(const RkScene* scene, RkRectLight rect, float2 u, float u_side) {
  return rk_patch_emitter(rect.patch, u, rk_float3(rect.radiance), 1.0f, u_side);
}
