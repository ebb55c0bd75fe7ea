// One dialect for both APIs: OpenCL C 1.2, with make_float3(...) for constructors and one letter a swizzle.
#pragma once

#ifdef __CUDACC__
#include "cuda.h"
#else
#include "opencl.h"
#endif

// RK_KERNEL_BODY is for the function that does a long kernel's work. PoCL compiles a kernel's own body
// several times over, but on a GPU a call would move the scene's pointers out of registers.
#if !defined(__CUDACC__) && (defined(__x86_64__) || defined(__aarch64__))
#define RK_KERNEL_BODY RK_NOINLINE
// PoCL puts a struct argument at any multiple of 8 bytes, so an aligned one could shift all that follow.
#define RK_ALIGNED
#else
#define RK_KERNEL_BODY RK_INLINE
#define RK_ALIGNED __attribute__((aligned(16)))
#endif

/// For structs in buffers: it has 12 bytes under both APIs, which `float3` has not.
typedef struct {
  float x, y, z;
} RkFloat3;

// NVIDIA's OpenCL compiler can loop for ever where a function that is not inlined passes a struct straight
// from a buffer by value. So this is a macro, and larger structs are copied first.
#define rk_float3(v) make_float3((v).x, (v).y, (v).z)
RK_INLINE RkFloat3 rk_pack3(float3 v) {
  const RkFloat3 packed = {v.x, v.y, v.z};
  return packed;
}

RK_INLINE float3 rk_xyz(float4 v) { return make_float3(v.x, v.y, v.z); }
RK_INLINE float4 rk_float4(float3 v, float w) { return make_float4(v.x, v.y, v.z, w); }
RK_INLINE float3 rk_splat3(float value) { return make_float3(value, value, value); }

// OpenCL leaves the precision of native_ functions to the driver. NVIDIA's are good to the last bits, and
// Intel's only to 12, which would put a hit off its surface.
#if defined(__CUDACC__) || RK_WARPS
#define RK_PRECISE_NATIVES 1
#else
#define RK_PRECISE_NATIVES 0
#endif

RK_INLINE float rk_reciprocal(float x) { return RK_PRECISE_NATIVES ? native_recip(x) : 1.0f / x; }

// Every lane of a warp must reach a vote or a broadcast. Without warps, each thread is one by itself.
#if RK_WARPS
#define RK_WARP_SIZE 32
#else
#define RK_WARP_SIZE 1
RK_INLINE int rk_lane(void) { return 0; }
RK_INLINE uint rk_ballot(bool vote) { return vote ? 1u : 0u; }
RK_INLINE uint rk_broadcast(uint value, int lane) { return value; }
#endif

// For CPUs. PoCL ignores OpenCL's own prefetch.
RK_INLINE void rk_prefetch(global const void* address) {
#ifdef RK_NATIVE_CLANG
  __builtin_prefetch((const void*)(size_t)address);
#endif
}
