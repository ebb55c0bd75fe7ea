#pragma once

#include <math/vectors.h>
#include <shared/scene_data.h>

RK_INLINE uint rk_pack_halves(float low, float high, float scale) {
  return ((uint)(int)rint(low * scale) & 0xffffu) | (uint)(int)rint(high * scale) << 16;
}

/// The inverse of rk_unpack_direction, for a vector of any length.
RK_INLINE uint rk_pack_direction(float3 v) {
  const float sum = rk_sum3(fabs(v));
  if (!(sum > 1e-36f && sum < 1e38f)) return RK_NO_DIRECTION;
  const float x = v.x / sum, y = v.y / sum;
  if (v.z >= 0.0f) return rk_pack_halves(x, y, 32767.0f);
  return rk_pack_halves(copysign(1.0f - fabs(y), x), copysign(1.0f - fabs(x), y), 32767.0f);
}
