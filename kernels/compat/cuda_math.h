// OpenCL C's constants, vector arithmetic and math functions, in CUDA.
#pragma once

#define M_PI_F 3.14159265358979f
#define M_PI_2_F 1.57079632679490f
#define M_PI_4_F 0.785398163397448f
#define M_1_PI_F 0.318309886183791f
#define M_2_PI_F 0.636619772367581f
#define M_E_F 2.71828182845905f
#define M_LN2_F 0.693147180559945f
#define M_LOG2E_F 1.44269504088896f
#define M_SQRT2_F 1.41421356237310f
#define M_SQRT1_2_F 0.707106781186548f
#include "nvrtc/float.h"
#include "nvrtc/limits.h"
#include "nvrtc/math.h"
#define MAXFLOAT FLT_MAX

// Scalars

RK_INLINE float as_float(uint bits) { return __uint_as_float(bits); }
RK_INLINE float as_float(int bits) { return __int_as_float(bits); }
RK_INLINE float as_float(float value) { return value; }
RK_INLINE uint as_uint(float value) { return __float_as_uint(value); }
RK_INLINE uint as_uint(int value) { return value; }
RK_INLINE uint as_uint(uint value) { return value; }
RK_INLINE int as_int(float value) { return __float_as_int(value); }
RK_INLINE int as_int(uint value) { return value; }
RK_INLINE int as_int(int value) { return value; }

RK_INLINE uint popcount(uint bits) { return __popc(bits); }
RK_INLINE uint clz(uint bits) { return __clz(bits); }
RK_INLINE uint mul_hi(uint a, uint b) { return __umulhi(a, b); }
RK_INLINE int mul_hi(int a, int b) { return __mulhi(a, b); }
RK_INLINE uint rotate(uint bits, uint count) { return __funnelshift_l(bits, bits, count); }
RK_INLINE int clamp(int x, int low, int high) { return min(max(x, low), high); }
RK_INLINE uint clamp(uint x, uint low, uint high) { return min(max(x, low), high); }

RK_INLINE float clamp(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
RK_INLINE float mix(float a, float b, float t) { return a + (b - a) * t; }
RK_INLINE float mad(float a, float b, float c) { return a * b + c; }
RK_INLINE float step(float edge, float x) { return x < edge ? 0.0f : 1.0f; }
RK_INLINE float sign(float x) { return x > 0.0f ? 1.0f : x < 0.0f ? -1.0f : x == 0.0f ? x : 0.0f; }
RK_INLINE float radians(float angle) { return angle * (M_PI_F / 180.0f); }
RK_INLINE float degrees(float angle) { return angle * (180.0f / M_PI_F); }
RK_INLINE float powr(float x, float y) { return powf(x, y); }
RK_INLINE float pown(float x, int n) { return powf(x, (float)n); }
RK_INLINE float smoothstep(float low, float high, float x) {
  const float t = clamp((x - low) / (high - low), 0.0f, 1.0f);
  return t * t * (3.0f - 2.0f * t);
}
RK_INLINE float sincos(float angle, float* cosine) {
  float sine;
  sincosf(angle, &sine, cosine);
  return sine;
}

RK_INLINE float native_sin(float x) { return __sinf(x); }
RK_INLINE float native_cos(float x) { return __cosf(x); }
RK_INLINE float native_tan(float x) { return __tanf(x); }
RK_INLINE float native_exp(float x) { return __expf(x); }
RK_INLINE float native_log(float x) { return __logf(x); }
RK_INLINE float native_log2(float x) { return __log2f(x); }
RK_INLINE float native_powr(float x, float y) { return __powf(x, y); }
RK_INLINE float native_divide(float a, float b) { return __fdividef(a, b); }
#define RK_APPROXIMATE(name, instruction)                          \
  RK_INLINE float name(float x) {                                  \
    float y;                                                       \
    asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); \
    return y;                                                      \
  }
RK_APPROXIMATE(native_exp2, "ex2")
RK_APPROXIMATE(native_sqrt, "sqrt")
RK_APPROXIMATE(native_rsqrt, "rsqrt")
RK_APPROXIMATE(native_recip, "rcp")
#undef RK_APPROXIMATE

// Vectors. RK_EACH_n(V, F, ...) makes a V of F(component, ...).

#define RK_EACH_2(V, F, ...) make_##V(F(x, __VA_ARGS__), F(y, __VA_ARGS__))
#define RK_EACH_3(V, F, ...) make_##V(F(x, __VA_ARGS__), F(y, __VA_ARGS__), F(z, __VA_ARGS__))
#define RK_EACH_4(V, F, ...) \
  make_##V(F(x, __VA_ARGS__), F(y, __VA_ARGS__), F(z, __VA_ARGS__), F(w, __VA_ARGS__))
#define RK_OF_A(c, f) f(a.c)
#define RK_OF_AB(c, f) f(a.c, b.c)
#define RK_OF_AS(c, f) f(a.c, s)
#define RK_OF_SA(c, f) f(s, a.c)
#define RK_OF_ABC(i, f) f(a.i, b.i, c.i)
#define RK_OF_ABS(c, f) f(a.c, b.c, s)
#define RK_OF_AST(c, f) f(a.c, s, t)
#define RK_OF_STA(c, f) f(s, t, a.c)
#define RK_A_OP_B(c, op) a.c op b.c
#define RK_A_OP_S(c, op) a.c op s
#define RK_S_OP_A(c, op) s op a.c

#define RK_OPERATOR(T, n, op)                                                             \
  RK_INLINE T##n operator op(T##n a, T##n b) { return RK_EACH_##n(T##n, RK_A_OP_B, op); } \
  RK_INLINE T##n operator op(T##n a, T s) { return RK_EACH_##n(T##n, RK_A_OP_S, op); }    \
  RK_INLINE T##n operator op(T s, T##n a) { return RK_EACH_##n(T##n, RK_S_OP_A, op); }    \
  RK_INLINE T##n& operator op##=(T##n& a, T##n b) { return a = a op b; }                  \
  RK_INLINE T##n& operator op##=(T##n& a, T s) { return a = a op s; }
#define RK_UNARY(T, n, f) \
  RK_INLINE T##n f(T##n a) { return RK_EACH_##n(T##n, RK_OF_A, f); }
#define RK_BINARY(T, n, f)                                                    \
  RK_INLINE T##n f(T##n a, T##n b) { return RK_EACH_##n(T##n, RK_OF_AB, f); } \
  RK_INLINE T##n f(T##n a, T s) { return RK_EACH_##n(T##n, RK_OF_AS, f); }
#define RK_TERNARY(T, n, f) \
  RK_INLINE T##n f(T##n a, T##n b, T##n c) { return RK_EACH_##n(T##n, RK_OF_ABC, f); }
#define RK_CONVERSIONS(T, n, From)                                                     \
  RK_INLINE T##n convert_##T##n(From##n a) { return RK_EACH_##n(T##n, RK_OF_A, (T)); } \
  RK_INLINE T##n as_##T##n(From##n a) { return RK_EACH_##n(T##n, RK_OF_A, as_##T); }

// clang-format off
#define RK_VECTOR(T, n) \
  RK_OPERATOR(T, n, +) RK_OPERATOR(T, n, -) RK_OPERATOR(T, n, *) RK_OPERATOR(T, n, /) \
  RK_BINARY(T, n, min) RK_BINARY(T, n, max) RK_TERNARY(T, n, clamp) \
  RK_CONVERSIONS(T, n, float) RK_CONVERSIONS(T, n, int) RK_CONVERSIONS(T, n, uint) \
  RK_INLINE T##n operator-(T##n a) { return RK_EACH_##n(T##n, RK_OF_A, -); } \
  RK_INLINE T##n clamp(T##n a, T s, T t) { return RK_EACH_##n(T##n, RK_OF_AST, clamp); }

#define RK_INTEGER_VECTOR(T, n) \
  RK_VECTOR(T, n) RK_OPERATOR(T, n, %) RK_OPERATOR(T, n, &) RK_OPERATOR(T, n, |) RK_OPERATOR(T, n, ^) \
  RK_OPERATOR(T, n, <<) RK_OPERATOR(T, n, >>) \
  RK_INLINE T##n operator~(T##n a) { return RK_EACH_##n(T##n, RK_OF_A, ~); }

#define RK_FLOAT_VECTOR(n) \
  RK_VECTOR(float, n) \
  RK_UNARY(float, n, fabs) RK_UNARY(float, n, floor) RK_UNARY(float, n, ceil) RK_UNARY(float, n, round) \
  RK_UNARY(float, n, rint) RK_UNARY(float, n, trunc) RK_UNARY(float, n, sign) RK_UNARY(float, n, sqrt) \
  RK_UNARY(float, n, rsqrt) RK_UNARY(float, n, exp) RK_UNARY(float, n, exp2) RK_UNARY(float, n, log) \
  RK_UNARY(float, n, log2) RK_UNARY(float, n, sin) RK_UNARY(float, n, cos) RK_UNARY(float, n, tan) \
  RK_UNARY(float, n, tanh) RK_UNARY(float, n, native_sin) RK_UNARY(float, n, native_cos) \
  RK_UNARY(float, n, native_exp) RK_UNARY(float, n, native_exp2) RK_UNARY(float, n, native_log) \
  RK_UNARY(float, n, native_log2) RK_UNARY(float, n, native_sqrt) RK_UNARY(float, n, native_rsqrt) \
  RK_UNARY(float, n, native_recip) \
  RK_BINARY(float, n, fmin) RK_BINARY(float, n, fmax) RK_BINARY(float, n, fmod) RK_BINARY(float, n, pow) \
  RK_BINARY(float, n, powr) RK_BINARY(float, n, copysign) RK_BINARY(float, n, step) \
  RK_BINARY(float, n, native_powr) RK_BINARY(float, n, native_divide) \
  RK_TERNARY(float, n, fma) RK_TERNARY(float, n, mad) RK_TERNARY(float, n, mix) \
  RK_TERNARY(float, n, smoothstep) \
  RK_INLINE float##n mix(float##n a, float##n b, float s) { return RK_EACH_##n(float##n, RK_OF_ABS, mix); } \
  RK_INLINE float##n step(float s, float##n a) { return RK_EACH_##n(float##n, RK_OF_SA, step); } \
  RK_INLINE float##n smoothstep(float s, float t, float##n a) { \
    return RK_EACH_##n(float##n, RK_OF_STA, smoothstep); \
  } \
  RK_INLINE float length(float##n a) { return sqrtf(dot(a, a)); } \
  RK_INLINE float fast_length(float##n a) { return native_sqrt(dot(a, a)); } \
  RK_INLINE float distance(float##n a, float##n b) { return length(a - b); } \
  RK_INLINE float##n fast_normalize(float##n a) { return a * native_rsqrt(dot(a, a)); } \
  /* As in OpenCL, a zero vector stays zero. */ \
  RK_INLINE float##n normalize(float##n a) { return a * rsqrtf(fmaxf(dot(a, a), FLT_MIN)); }

RK_INLINE float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }
RK_INLINE float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
RK_INLINE float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

RK_FLOAT_VECTOR(2) RK_FLOAT_VECTOR(3) RK_FLOAT_VECTOR(4)
RK_INTEGER_VECTOR(int, 2) RK_INTEGER_VECTOR(int, 3) RK_INTEGER_VECTOR(int, 4)
RK_INTEGER_VECTOR(uint, 2) RK_INTEGER_VECTOR(uint, 3) RK_INTEGER_VECTOR(uint, 4)

RK_INLINE float3 cross(float3 a, float3 b) {
  return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
// clang-format on
