#pragma once

#include <compat/prelude.h>
#include <shared/denoise_data.h>

/// Where a pixel's pack lies in the first plane.
RK_INLINE int rk_pack_index(RkPlanes planes, int x, int y) {
  return (y + 1) * planes.pitch + RK_PLANE_MARGIN + x;
}

#if defined(__CUDACC__) || RK_WARPS

RK_INLINE uint rk_two_halves(float low, float high) {
  uint both;
  asm("{ .reg .b16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b}; }"
      : "=r"(both)
      : "f"(low), "f"(high));
  return both;
}

RK_INLINE void rk_two_floats(uint both, float* values) {
  float low, high;
  asm("{ .reg .b16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b; }"
      : "=f"(low), "=f"(high)
      : "r"(both));
  values[0] = low;
  values[1] = high;
}

RK_INLINE void rk_load_pack(global const uint4* pack, float* values) {
  const uint4 words = *pack;
  rk_two_floats(words.x, values);
  rk_two_floats(words.y, values + 2);
  rk_two_floats(words.z, values + 4);
  rk_two_floats(words.w, values + 6);
}

RK_INLINE void rk_store_pack(global uint4* pack, const float* values) {
  *pack = make_uint4(rk_two_halves(values[0], values[1]), rk_two_halves(values[2], values[3]),
                     rk_two_halves(values[4], values[5]), rk_two_halves(values[6], values[7]));
}

#else

RK_INLINE void rk_load_pack(global const uint4* pack, float* values) {
  vstore8(vloada_half8(0, (global const half*)pack), 0, values);
}

RK_INLINE void rk_store_pack(global uint4* pack, const float* values) {
  vstorea_half8(vload8(0, values), 0, (global half*)pack);
}

#endif
