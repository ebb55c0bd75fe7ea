#pragma once

#include <light/environment.h>
#include <math/packing.h>

/// The share of a point light's intensity that its measured profile gives to this direction from it.
RK_INLINE float rk_profile_value(const RkScene* scene, RkPointLight light, float3 direction) {
  if (!RK_HAS_PROFILES || light.profile == RK_NONE) return 1.0f;
  const float3 axis = rk_float3(light.axis), zero = rk_unpack_direction(light.profile_zero);
  const float x = dot(direction, zero), y = dot(direction, cross(zero, axis));
  const float polar = 2.0f * rk_turns_of(sqrt(x * x + y * y), dot(direction, axis));
  const RkTaps row = rk_taps((polar * (RK_PROFILE_ROWS - 1) + 0.5f) / RK_PROFILE_ROWS, RK_PROFILE_ROWS,
                             RK_WRAP_CLAMP, false);
  const RkTaps column = rk_taps(rk_turns_of(y, x) + 0.5f / RK_PROFILE_COLUMNS, RK_PROFILE_COLUMNS, 0u, false);
  global const float *upper = scene->profiles + (light.profile + (uint)(row.first * RK_PROFILE_COLUMNS)),
                     *lower = scene->profiles + (light.profile + (uint)(row.second * RK_PROFILE_COLUMNS));
  return mix(mix(upper[column.first], upper[column.second], column.weight),
             mix(lower[column.first], lower[column.second], column.weight), row.weight);
}
