#pragma once

#include <math/vectors.h>

/// For angles within a right angle of 0. A CPU's library is several times slower than this series.
RK_INLINE float rk_acute_sine(float x) {
  if (RK_GPU) return sin(x);
  const float s = x * x, tail = -1.0f / 5040.0f + s * (1.0f / 362880.0f - s * (1.0f / 39916800.0f));
  return x + x * s * (-1.0f / 6.0f + s * (1.0f / 120.0f + s * tail));
}

/// `turns` is from 0 to 1.
RK_INLINE float2 rk_on_circle(float turns) {
  const float angle = (2.0f * turns - 1.0f) * RK_PI;
  if (RK_PRECISE_NATIVES) return make_float2(native_cos(angle), native_sin(angle));
  const float sine = rk_acute_sine(0.5f * angle), cosine = rk_acute_sine(0.5f * (RK_PI - fabs(angle)));
  return make_float2(cosine * cosine - sine * sine, 2.0f * sine * cosine);
}

/// The direction at height `z` and distance `radius` from the z axis.
RK_INLINE float3 rk_around_z(float z, float radius, float turns) {
  const float2 circle = rk_on_circle(turns);
  return make_float3(circle.x * radius, circle.y * radius, z);
}

/// Density: z / pi.
RK_INLINE float3 rk_sample_cosine(float2 u) { return rk_around_z(sqrt(1.0f - u.x), sqrt(u.x), u.y); }

/// A direction about `normal`, with density cos / pi.
RK_INLINE float3 rk_cosine_direction(float3 normal, float2 u) {
  return rk_to_world(rk_frame_around(normal), rk_sample_cosine(u));
}

/// Uniform in the cone whose half angle has 1 - cos = `height`, which stays exact for narrow cones.
RK_INLINE float3 rk_sample_cone(float3 axis, float height, float2 u) {
  const float drop = u.x * height;
  return rk_to_world(rk_frame_around(axis),
                     rk_around_z(1.0f - drop, rk_safe_sqrt(drop * (2.0f - drop)), u.y));
}

/// That of rk_sample_cone, or 0 for a single direction.
RK_INLINE float rk_cone_density(float height) {
  return height > 0.0f ? 1.0f / (2.0f * RK_PI * height) : 0.0f;
}

RK_INLINE bool rk_within_cone(float3 axis, float height, float3 direction) {
  const float3 chord = direction - axis;
  return dot(chord, chord) <= 2.0f * height;
}

/// Uniform barycentric coordinates that keep the spread of `u` (Heitz 2019).
RK_INLINE float2 rk_sample_triangle(float2 u) {
  return u.y > u.x ? make_float2(0.5f * u.x, u.y - 0.5f * u.x) : make_float2(u.x - 0.5f * u.y, 0.5f * u.y);
}

/// Where `u` lies within [low, low + width), as a new number in [0, 1).
RK_INLINE float rk_remap(float u, float low, float width) {
  return fmin(fmax((u - low) / width, 0.0f), RK_ONE_MINUS_EPSILON);
}

/// Picks an entry from a CDF of `count` + 1 values that run from 0 to 1, and makes `u` fit for use again.
/// Where the entry is so unlikely that too few bits would be left, `spare` takes its place.
RK_INLINE int rk_sample_cdf(global const float* cdf, int count, float* u, float spare) {
  int first = 0;
  while (count > 1) {
    const int step = count >> 1;
    if (cdf[first + step] <= *u) first += step;
    count -= step;
  }
  const float width = cdf[first + 1] - cdf[first];
  *u = width > 1e-4f ? rk_remap(*u, cdf[first], width) : spare;
  return first;
}

/// Veach's power heuristic, for the strategy with density `own`.
RK_INLINE float rk_mis_weight(float own, float other) { return 1.0f / (1.0f + rk_square(other / own)); }
