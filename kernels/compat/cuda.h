// OpenCL C's keywords and built-in functions, in CUDA.
#pragma once

// CUDA's own definition uses the word `global`, which is about to mean nothing.
#undef __global__
#define __global__ __attribute__((__global__))
#define kernel extern "C" __global__
#define global
#define restrict __restrict__
#define read_only
#define write_only

#define RK_INLINE static __forceinline__
#define RK_NOINLINE static __noinline__
#define RK_UNROLL _Pragma("unroll")
#define RK_NO_UNROLL _Pragma("unroll 1")
#define RK_CONSTANT static __constant__ const
#define RK_LOCAL
#define RK_LOCAL_ARRAY(type, name, count) __shared__ type name[count]
#define RK_BLOCK(threads, min_blocks_per_sm) __launch_bounds__(threads, min_blocks_per_sm)
#define RK_RESTRICT __restrict__

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#include "cuda_math.h"

// Threads

#define RK_AXIS(vector, axis) ((axis) == 0 ? vector.x : (axis) == 1 ? vector.y : vector.z)
RK_INLINE uint get_local_id(uint axis) { return RK_AXIS(threadIdx, axis); }
RK_INLINE uint get_local_size(uint axis) { return RK_AXIS(blockDim, axis); }
RK_INLINE uint get_group_id(uint axis) { return RK_AXIS(blockIdx, axis); }
RK_INLINE uint get_num_groups(uint axis) { return RK_AXIS(gridDim, axis); }
RK_INLINE uint get_global_id(uint axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}
RK_INLINE uint get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
#undef RK_AXIS

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
RK_INLINE void barrier(int) { __syncthreads(); }
RK_INLINE void mem_fence(int) { __threadfence(); }

#define RK_ATOMICS(T)                                                                  \
  RK_INLINE T atomic_add(volatile T* p, T value) { return atomicAdd((T*)p, value); }   \
  RK_INLINE T atomic_sub(volatile T* p, T value) { return atomicSub((T*)p, value); }   \
  RK_INLINE T atomic_inc(volatile T* p) { return atomicAdd((T*)p, (T)1); }             \
  RK_INLINE T atomic_dec(volatile T* p) { return atomicSub((T*)p, (T)1); }             \
  RK_INLINE T atomic_min(volatile T* p, T value) { return atomicMin((T*)p, value); }   \
  RK_INLINE T atomic_max(volatile T* p, T value) { return atomicMax((T*)p, value); }   \
  RK_INLINE T atomic_and(volatile T* p, T value) { return atomicAnd((T*)p, value); }   \
  RK_INLINE T atomic_or(volatile T* p, T value) { return atomicOr((T*)p, value); }     \
  RK_INLINE T atomic_xor(volatile T* p, T value) { return atomicXor((T*)p, value); }   \
  RK_INLINE T atomic_xchg(volatile T* p, T value) { return atomicExch((T*)p, value); } \
  RK_INLINE T atomic_cmpxchg(volatile T* p, T expected, T value) { return atomicCAS((T*)p, expected, value); }
RK_ATOMICS(int)
RK_ATOMICS(uint)
#undef RK_ATOMICS
RK_INLINE float rk_atomic_add(volatile float* sum, float term) { return atomicAdd((float*)sum, term); }

#if RK_WARPS
RK_INLINE int rk_lane() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
RK_INLINE uint rk_ballot(bool vote) { return __ballot_sync(0xffffffffu, vote); }
RK_INLINE uint rk_broadcast(uint value, int lane) { return __shfl_sync(0xffffffffu, value, lane); }
#endif

RK_INLINE uint rk_reverse_bits(uint bits) { return __brev(bits); }
RK_INLINE uint rk_permute_bytes(uint a, uint b, uint selector) {
  return __byte_perm(a, b, selector & 0x7777u);
}
RK_INLINE uint rk_dot_bytes(uint a, uint b, uint addend) {
#if __CUDA_ARCH__ >= 610
  // NVRTC has no __dp4a before 12.4.
  uint sum;
  asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(addend));
  return sum;
#else
  RK_UNROLL
  for (int i = 0; i < 32; i += 8) addend += (a >> i & 0xffu) * (b >> i & 0xffu);
  return addend;
#endif
}
RK_INLINE float4 rk_load4(const float4* address) { return __ldg(address); }
#define rk_load_once(address) __ldcs(address)
#define rk_store_once(address, value) __stcs(address, value)

// Images. The host passes a surface object for a write_only one, and a texture object for the others.

struct image1d_t {
  unsigned long long handle;
};
struct image2d_t {
  unsigned long long handle;
};
struct image3d_t {
  unsigned long long handle;
};
// The texture object holds the settings. What is left to know is whether it has one channel, which OpenCL
// reads as (r, 0, 0, 1).
struct sampler_t {
  int channels;
};

RK_INLINE void write_imagef(image2d_t image, int2 pixel, float4 color) {
  surf2Dwrite(color, image.handle, pixel.x * (int)sizeof(float4), pixel.y, cudaBoundaryModeZero);
}

RK_INLINE float4 rk_texel(sampler_t sampler, float4 texel) {
  return sampler.channels == 1 ? make_float4(texel.x, 0.0f, 0.0f, 1.0f) : texel;
}
RK_INLINE float4 read_imagef(image1d_t image, sampler_t sampler, float x) {
  return rk_texel(sampler, tex1D<float4>(image.handle, x));
}
RK_INLINE float4 read_imagef(image2d_t image, sampler_t sampler, float2 p) {
  return rk_texel(sampler, tex2D<float4>(image.handle, p.x, p.y));
}
RK_INLINE float4 read_imagef(image3d_t image, sampler_t sampler, float4 p) {
  return rk_texel(sampler, tex3D<float4>(image.handle, p.x, p.y, p.z));
}
