#pragma once

#include <denoise/planes.h>

// A 3 x 3 convolution for any device. A thread keeps the sums of a strip of pixels in registers, and uses
// each input for three of them. Strips run down on a GPU, so that neighbouring threads read neighbouring
// packs, and across on a CPU, where a block of channels is a vector.

#ifdef __CUDACC__
struct float16 {
  float4 quarters[4];
};
RK_INLINE float16 operator*(const float16& a, float b) {
  return {{a.quarters[0] * b, a.quarters[1] * b, a.quarters[2] * b, a.quarters[3] * b}};
}
RK_INLINE void operator+=(float16& a, const float16& b) {
  RK_UNROLL
  for (int i = 0; i < 4; ++i) a.quarters[i] += b.quarters[i];
}
RK_INLINE void vstore16(const float16& a, int, float* values) { memcpy(values, &a, sizeof a); }
#endif

/// For each block of outputs, pack of inputs, step across the strip, input, and step along the strip.
typedef float16 RkWeights;

#if RK_GPU
#define RK_STRIP RK_GPU_STRIP
#define RK_UNROLL_ON_GPU RK_UNROLL
#else
// The sums must fit in the vector registers.
#ifdef __AVX512F__
#define RK_STRIP RK_CPU_STRIP
#else
#define RK_STRIP 4
#endif
#define RK_UNROLL_ON_GPU RK_NO_UNROLL
#endif

RK_KERNEL_BODY void rk_convolve_strip(RkPlanes planes, global const uint4* RK_RESTRICT source, int packs,
                                      global const RkWeights* RK_RESTRICT weights,
                                      global const float16* RK_RESTRICT bias, float least,
                                      global uint4* RK_RESTRICT target, int length) {
  const int along = RK_GPU ? planes.pitch : 1, across = RK_GPU ? 1 : planes.pitch;
  float16 sums[RK_STRIP];
  RK_UNROLL
  for (int i = 0; i < RK_STRIP; ++i) sums[i] = *bias;

  RK_NO_UNROLL
  for (int step = 0; step < 3 * packs; ++step) {
    global const uint4* first = source + (step / 3 * planes.plane + (step % 3 - 1) * across - along);
    float inputs[(RK_STRIP + 2) * RK_PACK_CHANNELS];
    RK_UNROLL
    for (int i = 0; i < RK_STRIP + 2; ++i) rk_load_pack(first + i * along, inputs + i * RK_PACK_CHANNELS);
    RK_UNROLL_ON_GPU
    for (int channel = 0; channel < RK_PACK_CHANNELS; ++channel, weights += 3) {
      const float16 before = weights[0], middle = weights[1], after = weights[2];
      RK_UNROLL
      for (int i = 0; i < RK_STRIP + 2; ++i) {
        const float input = inputs[i * RK_PACK_CHANNELS + channel];
        if (i >= 2) sums[i - 2] += after * input;
        if (i >= 1 && i <= RK_STRIP) sums[i - 1] += middle * input;
        if (i < RK_STRIP) sums[i] += before * input;
      }
    }
  }

  RK_UNROLL
  for (int i = 0; i < RK_STRIP; ++i) {
    if (i >= length) continue;
    float values[RK_CHANNEL_BLOCK];
    vstore16(sums[i], 0, values);
    RK_UNROLL
    for (int channel = 0; channel < RK_CHANNEL_BLOCK; ++channel)
      values[channel] = values[channel] > least ? values[channel] : least;
    rk_store_pack(target + i * along, values);
    rk_store_pack(target + (i * along + planes.plane), values + RK_PACK_CHANNELS);
  }
}

/// A thread makes one block of channels.
RK_INLINE void rk_convolve(RkPlanes planes, global const uint4* source, int packs,
                           global const RkWeights* weights, global const float* biases, float least,
                           global uint4* target, int first_row, const int blocks) {
  const int block = get_global_id(2), y = first_row + get_global_id(1) * (RK_GPU ? RK_GPU_STRIP : 1);
  const int left = get_global_id(0) * (RK_GPU ? 1 : RK_CPU_STRIP);
  RK_NO_UNROLL
  for (int strip = 0; strip < (RK_GPU ? 1 : RK_CPU_STRIP / RK_STRIP); ++strip) {
    const int x = left + strip * RK_STRIP, index = rk_pack_index(planes, x, y);
    if (x < planes.width && y < planes.height)
      rk_convolve_strip(planes, source + index, packs, weights + block * packs * 9 * RK_PACK_CHANNELS,
                        (global const float16*)biases + block, least,
                        target + (2 * block * planes.plane + index),
                        RK_GPU ? planes.height - y : planes.width - x);
  }
}
