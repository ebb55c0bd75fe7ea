#pragma once

#include <geometry/scene.h>
#include <math/sampling.h>

// The even medium inside a closed mesh.

/// Henyey and Greenstein's phase function. `cosine` is 1 where light goes straight on.
RK_INLINE float rk_phase(float g, float cosine) {
  const float spread = fmax(1.0f + g * g - 2.0f * g * cosine, 1e-6f);
  return (1.0f - g * g) / (4.0f * RK_PI * spread * sqrt(spread));
}

RK_INLINE float3 rk_sample_phase(float g, float3 direction, float2 u) {
  float cosine = 1.0f - 2.0f * u.x;
  if (fabs(g) > 1e-3f) cosine = (1.0f + g * g - rk_square((1.0f - g * g) / (1.0f + g * cosine))) / (2.0f * g);
  cosine = clamp(cosine, -1.0f, 1.0f);
  return rk_to_world(rk_frame_around(direction), rk_around_z(cosine, rk_safe_sqrt(1.0f - cosine * cosine), u.y));
}

RK_INLINE float3 rk_transmittance(global const RkMaterial* medium, float distance) {
  return rk_exp3(rk_xyz(medium->extinction) * -distance);
}

/// Flies towards a surface `reach` away, and returns how far it got before it scattered. One colour channel
/// sets the distance, and the weight allows for all three having been able to.
RK_INLINE float rk_sample_distance(global const RkMaterial* medium, float reach, float2 u, float3* throughput) {
  const float3 extinction = rk_xyz(medium->extinction), albedo = rk_xyz(medium->scatter);
  if (rk_max3(albedo) <= 0.0f) {
    *throughput *= rk_transmittance(medium, reach);
    return reach;
  }
  const float3 probabilities = *throughput * (1.0f / rk_sum3(*throughput));
  const float rate = u.y < probabilities.x               ? extinction.x
                     : u.y < probabilities.x + probabilities.y ? extinction.y
                                                   : extinction.z;
  const float distance = rate > 0.0f ? fmin(-log(1.0f - u.x) / rate, reach) : reach;
  const bool scattered = distance < reach;
  const float3 outcome = rk_transmittance(medium, distance) * (scattered ? extinction : rk_splat3(1.0f));
  *throughput *=
      outcome * (scattered ? albedo : rk_splat3(1.0f)) * (1.0f / fmax(dot(probabilities, outcome), 1e-30f));
  return distance;
}
