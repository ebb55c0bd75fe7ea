#pragma once

#include <math/vectors.h>

typedef struct {
  float3 low, high;
} RkBox;

RK_INLINE RkBox rk_box(float3 low, float3 high) {
  const RkBox box = {low, high};
  return box;
}

RK_INLINE RkBox rk_no_box(void) { return rk_box(rk_splat3(RK_FAR), rk_splat3(-RK_FAR)); }
RK_INLINE RkBox rk_box_union(RkBox a, RkBox b) { return rk_box(fmin(a.low, b.low), fmax(a.high, b.high)); }
RK_INLINE RkBox rk_box_overlap(RkBox a, RkBox b) { return rk_box(fmax(a.low, b.low), fmin(a.high, b.high)); }
RK_INLINE bool rk_is_empty(RkBox box) {
  return box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z;
}
RK_INLINE float3 rk_box_centre(RkBox box) { return (box.low + box.high) * 0.5f; }

RK_INLINE float rk_half_area(float3 size) { return size.x * size.y + size.y * size.z + size.z * size.x; }
RK_INLINE float rk_box_area(RkBox box) { return rk_half_area(fmax(box.high - box.low, rk_splat3(0.0f))); }

RK_INLINE float rk_along(float3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
RK_INLINE float3 rk_with_component(float3 v, int axis, float value) {
  return make_float3(axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z);
}
