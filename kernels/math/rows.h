#pragma once

#include <math/vectors.h>

// Arrays whose rows are two or three floats, with no padding and no alignment beyond a float's.

RK_INLINE float3 rk_load3(global const float* rows, size_t row) {
  return make_float3(rows[3 * row], rows[3 * row + 1], rows[3 * row + 2]);
}

RK_INLINE void rk_store3(global float* rows, size_t row, float3 value) {
  rows[3 * row] = value.x;
  rows[3 * row + 1] = value.y;
  rows[3 * row + 2] = value.z;
}

RK_INLINE void rk_store2(global float* rows, size_t row, float2 value) {
  rows[2 * row] = value.x;
  rows[2 * row + 1] = value.y;
}
