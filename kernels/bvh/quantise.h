#pragma once

#include <bvh/box.h>
#include <shared/bvh.h>

// This is src/bvh/quantise.cpp in floats. Their rounding takes a thousandth of its margin.
#define RK_STEP_MARGIN (1.0f / 64.0f)

RK_INLINE uint4 rk_record_row(float3 values, uint last) {
  return make_uint4(as_uint(values.x), as_uint(values.y), as_uint(values.z), last);
}

RK_INLINE float rk_step_along(uint steps, int axis) {
  return as_float((steps << (axis * RK_STEP_SHIFT)) & 0x7fffffffu);
}

RK_INLINE uint rk_add_step(uint steps, float least, int axis) {
  const int shift = axis * RK_STEP_SHIFT;
  const uint unit = axis == 2 ? 1u : 1u << (31 - RK_STEP_SHIFT - shift);
  steps |= (as_uint(least) >> shift) & ~(unit - 1u);
  return rk_step_along(steps, axis) < least ? steps + unit : steps;
}

RK_INLINE uint4 rk_byte_row(float3 planes, int child) {
  const float3 bytes = clamp(planes, 0.0f, 255.0f);
  return make_uint4((uint)bytes.x, (uint)bytes.y, (uint)bytes.z, 0u) << (uint)(8 * child);
}

/// `node` is an RkNode, as rows. Its links stay as they are.
RK_INLINE void rk_quantise_node(global uint4* node, RkBox all, const RkBox* children, int count) {
  const float3 size = all.high - all.low;
  const float padding = fmax(rk_max3(size) * 1e-6f, 1e-20f);
  const float3 below = all.low - ((size + 2.0f * padding) * (2.0f * RK_STEP_MARGIN / 255.0f) + padding);
  const float3 origin =
      make_float3(nextafter(below.x, -RK_FAR), nextafter(below.y, -RK_FAR), nextafter(below.z, -RK_FAR));
  const float3 least = (all.high - origin + padding) * (1.0f / (255.0f - 2.0f * RK_STEP_MARGIN));
  const uint steps = rk_add_step(rk_add_step(rk_add_step(0u, least.z, 2), least.y, 1), least.x, 0);
  const float3 per_step =
      1.0f / make_float3(rk_step_along(steps, 0), rk_step_along(steps, 1), rk_step_along(steps, 2));

  uint4 low = make_uint4(0u, 0u, 0u, node[1].w), high = make_uint4(0u, 0u, 0u, node[2].w);
  RK_UNROLL
  for (int i = 0; i < 4; ++i) {
    const float3 first = floor((children[i].low - origin - padding) * per_step - RK_STEP_MARGIN);
    const float3 last = ceil((children[i].high - origin + padding) * per_step + RK_STEP_MARGIN);
    low |= rk_byte_row(i < count ? first : rk_splat3(255.0f), i);
    high |= rk_byte_row(i < count ? last : rk_splat3(0.0f), i);
  }
  node[0] = rk_record_row(origin, steps);
  node[1] = low;
  node[2] = high;
}
