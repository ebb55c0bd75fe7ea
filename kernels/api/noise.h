#pragma once

#include <math/random.h>

// Noise over space, with features about 1 apart. It is the same on every device, and follows no seed.

/// Three numbers in [0, 1) for the unit cube that holds the point.
RK_INLINE float3 rk_white_noise(float3 p) {
  const float3 cell = floor(p);
  const uint bits = rk_hash((uint)(int)cell.x * 0x9e3779b1u +
                            rk_hash((uint)(int)cell.y * 0x85ebca77u + (uint)(int)cell.z * 0xc2b2ae3du + 1u));
  return make_float3((float)(bits & 0x7ffu) / 2048.0f, (float)(bits >> 11 & 0x7ffu) / 2048.0f,
                     (float)(bits >> 22) / 1024.0f);
}

/// Gradient noise (Perlin 2002), within -1 and 1.
RK_INLINE float rk_noise(float3 p) {
  const float3 cell = floor(p), t = p - cell;
  const float3 fade = t * t * t * (t * (t * 6.0f - rk_splat3(15.0f)) + rk_splat3(10.0f));
  float sum = 0.0f;
  RK_NO_UNROLL
  for (int i = 0; i < 8; ++i) {
    const float3 corner = make_float3((float)(i & 1), (float)(i >> 1 & 1), (float)(i >> 2));
    const float3 weights = rk_abs3(rk_splat3(1.0f) - corner - fade);
    sum += weights.x * weights.y * weights.z *
           dot(rk_white_noise(cell + corner) * 2.0f - rk_splat3(1.0f), t - corner);
  }
  return fmin(fmax(1.25f * sum, -1.0f), 1.0f);
}

/// Up to 16 octaves of it, each twice as fine and half as strong. It has the same range.
RK_INLINE float rk_fractal_noise(float3 p, int octaves) {
  float sum = 0.0f, weight = 1.0f;
  RK_NO_UNROLL
  for (int i = 0; i < clamp(octaves, 1, 16); ++i) {
    sum += weight * rk_noise(p);
    weight *= 0.5f;
    // The shift keeps the octaves' grids apart.
    p = p * 2.0f + make_float3(0.37f, 0.61f, 0.83f);
  }
  return sum / (2.0f - 2.0f * weight);
}

/// Cellular noise (Worley 1996): the distances to the two nearest of scattered points, and a number in [0, 1)
/// for the nearest.
RK_INLINE float3 rk_cell_noise(float3 p) {
  const float3 own = floor(p);
  float3 found = make_float3(RK_FAR, RK_FAR, 0.0f);
  RK_NO_UNROLL
  for (int i = 0; i < 27; ++i) {
    const float3 step = make_float3((float)(i % 3 - 1), (float)(i / 3 % 3 - 1), (float)(i / 9 - 1)),
                 place = rk_white_noise(own + step);
    const float distance = rk_length(step + place - (p - own));
    found.y = fmin(found.y, fmax(found.x, distance));
    if (distance < found.x)
      found = make_float3(distance, found.y,
                          rk_unit_float(rk_hash(as_uint(rk_sum3(place * make_float3(1.0f, 7.0f, 59.0f))))));
  }
  return found;
}
