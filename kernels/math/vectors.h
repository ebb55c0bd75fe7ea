#pragma once

#include <compat/prelude.h>

#define RK_PI 3.14159265358979f
#define RK_FAR 1e30f
#define RK_ONE_MINUS_EPSILON 0.99999994f

RK_INLINE float rk_square(float x) { return x * x; }
RK_INLINE float rk_saturate(float x) { return fmin(fmax(x, 0.0f), 1.0f); }
RK_INLINE float rk_safe_sqrt(float x) { return sqrt(fmax(x, 0.0f)); }
RK_INLINE float rk_max3(float3 v) { return fmax(v.x, fmax(v.y, v.z)); }
RK_INLINE float rk_sum3(float3 v) { return v.x + v.y + v.z; }
RK_INLINE float rk_luminance(float3 c) { return 0.2126f * c.x + 0.7152f * c.y + 0.0722f * c.z; }
RK_INLINE float3 rk_exp3(float3 v) { return make_float3(exp(v.x), exp(v.y), exp(v.z)); }

// The library's own length and normalize guard against overflow, which is slow on CPUs.
RK_INLINE float rk_length(float3 v) { return sqrt(dot(v, v)); }
RK_INLINE float3 rk_normalize(float3 v) { return v * rsqrt(dot(v, v)); }

RK_INLINE float3 rk_abs3(float3 v) { return make_float3(fabs(v.x), fabs(v.y), fabs(v.z)); }

/// Scaled first, because the squares of a tiny or huge triangle's normal leave the range of floats.
RK_INLINE float3 rk_normalize_scaled(float3 v) { return rk_normalize(v * (1.0f / rk_max3(rk_abs3(v)))); }

/// The mirror image of `direction`, which arrives at the surface.
RK_INLINE float3 rk_reflect(float3 direction, float3 normal) {
  return direction - normal * (2.0f * dot(direction, normal));
}

/// a * b - c * d with the right sign always, and an error of two roundings (Kahan).
RK_INLINE float rk_product_difference(float a, float b, float c, float d) {
  const float cd = c * d;
  return fma(a, b, -cd) + fma(-c, d, cd);
}

/// A cross product that stays accurate for the edges of slivers.
RK_INLINE float3 rk_exact_cross(float3 a, float3 b) {
  return make_float3(rk_product_difference(a.y, b.z, a.z, b.y), rk_product_difference(a.z, b.x, a.x, b.z),
                     rk_product_difference(a.x, b.y, a.y, b.x));
}

typedef struct {
  float3 x, y, z;
} RkFrame;

/// Any frame whose z is `normal` (Duff and others 2017).
RK_INLINE RkFrame rk_frame_around(float3 normal) {
  const float side = normal.z >= 0.0f ? 1.0f : -1.0f;
  const float a = -1.0f / (side + normal.z), b = normal.x * normal.y * a;
  RkFrame frame;
  frame.x = make_float3(1.0f + side * normal.x * normal.x * a, side * b, -side * normal.x);
  frame.y = make_float3(b, side + normal.y * normal.y * a, -normal.y);
  frame.z = normal;
  return frame;
}

/// The frame whose z is `normal` and whose x is nearest to `tangent`.
RK_INLINE RkFrame rk_frame_along(float3 normal, float3 tangent) {
  const float3 side = cross(normal, tangent);
  if (!(dot(side, side) > 1e-8f)) return rk_frame_around(normal);
  RkFrame frame;
  frame.y = rk_normalize(side);
  frame.x = cross(frame.y, normal);
  frame.z = normal;
  return frame;
}

RK_INLINE float3 rk_to_local(RkFrame frame, float3 v) {
  return make_float3(dot(v, frame.x), dot(v, frame.y), dot(v, frame.z));
}

RK_INLINE float3 rk_to_world(RkFrame frame, float3 v) {
  return frame.x * v.x + frame.y * v.y + frame.z * v.z;
}

/// Three rows of an affine transform.
typedef struct {
  float4 x, y, z;
} RkTransform;

RK_INLINE RkTransform rk_load_transform(global const float4* rows) {
  RkTransform m;
  m.x = rk_load4(rows);
  m.y = rk_load4(rows + 1);
  m.z = rk_load4(rows + 2);
  return m;
}

/// It rounds alike wherever it is inlined, so every copy of the traversal finds the same hits.
RK_INLINE float rk_fused_dot(float3 a, float3 b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }

RK_INLINE float3 rk_transform_vector(RkTransform m, float3 v) {
  return make_float3(rk_fused_dot(rk_xyz(m.x), v), rk_fused_dot(rk_xyz(m.y), v),
                     rk_fused_dot(rk_xyz(m.z), v));
}

RK_INLINE float3 rk_transform_point(RkTransform m, float3 p) {
  return rk_transform_vector(m, p) + make_float3(m.x.w, m.y.w, m.z.w);
}

RK_INLINE float3 rk_transform_transposed(RkTransform m, float3 v) {
  return rk_xyz(m.x) * v.x + rk_xyz(m.y) * v.y + rk_xyz(m.z) * v.z;
}

/// A direction from two 16-bit octahedral coordinates.
RK_INLINE float3 rk_unpack_direction(uint packed) {
  float x = (float)(short)(packed & 0xffffu) * (1.0f / 32767.0f);
  float y = (float)(short)(packed >> 16) * (1.0f / 32767.0f);
  const float z = 1.0f - fabs(x) - fabs(y), fold = fmax(-z, 0.0f);
  x += x >= 0.0f ? -fold : fold;
  y += y >= 0.0f ? -fold : fold;
  return rk_normalize(make_float3(x, y, z));
}
