#pragma once

#include <medium/absorbing.h>

// A uniform medium that also scatters.

/// One colour channel sets the distance, and the weight allows for all three having been able to.
RK_INLINE float rk_sample_homogeneous(RkMedium medium, RkRay ray, float2 u, float3* throughput) {
  const float3 extinction = rk_float3(medium.extinction), one = rk_splat3(1.0f);
  const float3 shares = *throughput * (1.0f / rk_sum3(*throughput));
  const float rate = u.y < shares.x ? extinction.x : u.y < shares.x + shares.y ? extinction.y : extinction.z;
  const float distance = rate > 0.0f ? fmin(-log(1.0f - u.x) / rate, ray.reach) : ray.reach;
  const bool scattered = distance < ray.reach;
  ray.reach = distance;
  const float3 densities = rk_beer_transmittance(medium, ray) * (scattered ? extinction : one);
  *throughput *= densities * (scattered ? rk_float3(medium.albedo) : one) *
                 (1.0f / fmax(dot(shares, densities), 1e-30f));
  return distance;
}
