#pragma once

#include <light/sample.h>

// What flat lights share. They are sampled uniformly by area, and `at` measures a point along the two edges.

/// Below this cosine a patch is seen edge on, and gives no light.
#define RK_MIN_PATCH_COSINE 1e-6f

/// In solid angle.
RK_INLINE float rk_patch_density(RkPatch patch, float distance2, float cosine) {
  return distance2 / (cosine * patch.area);
}

/// `facing` is 1 if the front emits, -1 if the back does, and 0 if both do.
RK_INLINE RkLightSample rk_sample_patch(RkPatch patch, float2 at, float3 radiance, float facing,
                                        float3 from) {
  const float3 corner = rk_float3(patch.corner), first = rk_float3(patch.first_edge),
               second = rk_float3(patch.second_edge);
  const float3 normal = rk_normalize_scaled(rk_exact_cross(first, second));
  const float3 offset = corner - from + first * at.x + second * at.y;
  const float distance2 = dot(offset, offset);
  RkLightSample sample = rk_no_light();
  sample.distance = sqrt(distance2);
  sample.direction = offset * (1.0f / sample.distance);
  const float front = -dot(normal, sample.direction), cosine = facing == 0.0f ? fabs(front) : front * facing;
  if (!(cosine > RK_MIN_PATCH_COSINE)) return sample;
  sample.density = rk_patch_density(patch, distance2, cosine);
  sample.weight = radiance * (1.0f / sample.density);
  // Short of the light's own surface, with room for the rounding of an instance's transform.
  sample.distance -=
      4.0f * rk_triangle_error(corner, first, second, normal) / cosine + 2e-6f * sample.distance / cosine;
  return sample;
}

/// `facing` is as for rk_sample_patch. Where both sides emit, `u_side` picks one.
RK_INLINE RkEmitter rk_patch_emitter(RkPatch patch, float2 at, float3 radiance, float facing, float u_side) {
  const float3 corner = rk_float3(patch.corner), first = rk_float3(patch.first_edge),
               second = rk_float3(patch.second_edge);
  const float side = facing != 0.0f ? facing : u_side < 0.5f ? 1.0f : -1.0f;
  const float3 normal = rk_normalize_scaled(rk_exact_cross(first, second)) * side;
  const float offset = 4.0f * rk_triangle_error(corner, first, second, normal);
  return rk_emitter(corner + first * at.x + second * at.y + normal * offset, normal, radiance,
                    patch.area * (facing != 0.0f ? 1.0f : 2.0f));
}

/// Where the ray crosses the front of the patch's plane, whose edges must be at right angles. Returns the
/// density there, or 0 if it does not within its reach.
RK_INLINE float rk_intersect_patch_plane(RkPatch patch, RkRay ray, float2* at, float* found_distance) {
  const float3 first = rk_float3(patch.first_edge), second = rk_float3(patch.second_edge);
  const float3 normal = rk_normalize_scaled(cross(first, second)),
               to_corner = rk_float3(patch.corner) - ray.origin;
  const float cosine = -dot(normal, ray.direction), distance = -dot(normal, to_corner) / cosine;
  const float3 point = ray.direction * distance - to_corner;
  *at = make_float2(dot(point, first) / dot(first, first), dot(point, second) / dot(second, second));
  *found_distance = distance;
  // The allowance lets a light lie in a ceiling.
  const bool crosses =
      cosine > RK_MIN_PATCH_COSINE && distance > 0.0f && distance * (1.0f - 1e-5f) < ray.reach;
  return crosses ? rk_patch_density(patch, distance * distance, cosine) : 0.0f;
}
