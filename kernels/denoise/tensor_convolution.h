#pragma once

#include <denoise/planes.h>

// A 3 x 3 convolution on NVIDIA's tensor cores. The rows of a matrix are pixels. Eight pixels of a plane are
// one line of the cache, and lie in it as a warp's lanes need them, so nothing passes through shared memory.

/// For each block of outputs, two packs of inputs, column, row and lane: two halves for each of the block's
/// packs and of those inputs.
typedef uint4 RkWeights;

RK_INLINE void rk_multiply_add(float* sums, uint left, uint right, uint weights) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left), "r"(right), "r"(weights));
}

/// A warp makes `blocks` blocks of channels, 1 or 2, for RK_TENSOR_WIDTH by RK_TENSOR_HEIGHT pixels.
RK_INLINE void rk_convolve(RkPlanes planes, global const uint4* RK_RESTRICT source, int packs,
                           global const RkWeights* RK_RESTRICT weights,
                           global const float* RK_RESTRICT biases, float least,
                           global uint4* RK_RESTRICT target, int first_row, const int blocks) {
  const int lane = get_global_id(0) % 32, left = get_global_id(0) / 32 * RK_TENSOR_WIDTH;
  const int top = first_row + get_global_id(1) * RK_TENSOR_HEIGHT, first_block = get_global_id(2) * blocks;
  if (left >= planes.width || top >= planes.height) return;

  float sums[RK_TENSOR_HEIGHT][4][4];
  RK_UNROLL
  for (int i = 0; i < RK_TENSOR_HEIGHT * 16; ++i)
    if (i / 4 % 4 < 2 * blocks)
      sums[i / 16][i / 4 % 4][i % 4] =
          biases[first_block * RK_CHANNEL_BLOCK + i / 4 % 4 * RK_PACK_CHANNELS + lane % 4 * 2 + i % 2];

  const int steps = packs / 2 * 3;
  weights += first_block * steps * 96 + lane;
  RK_NO_UNROLL
  for (int step = 0; step < steps; ++step, weights += 96) {
    global const uint* words =
        (global const uint*)(source + (step / 3 * 2 * planes.plane +
                                       rk_pack_index(planes, left + step % 3 - 1, top - 1))) +
        lane;
    uint inputs[RK_TENSOR_HEIGHT + 2][4];
    RK_UNROLL
    for (int i = 0; i < 4 * (RK_TENSOR_HEIGHT + 2); ++i)
      inputs[i / 4][i % 4] = words[4 * (i / 4 * planes.pitch + i / 2 % 2 * planes.plane) + i % 2 * 32];
    RK_UNROLL
    for (int i = 0; i < 3 * blocks; ++i) {
      const int down = i % 3, block = i / 3;
      const RkWeights tap = weights[block * steps * 96 + down * 32];
      RK_UNROLL
      for (int row = 0; row < RK_TENSOR_HEIGHT; ++row) {
        const uint* input = inputs[row + down];
        rk_multiply_add(sums[row][2 * block], input[0], input[1], tap.x);
        rk_multiply_add(sums[row][2 * block + 1], input[0], input[1], tap.z);
        rk_multiply_add(sums[row][2 * block], input[2], input[3], tap.y);
        rk_multiply_add(sums[row][2 * block + 1], input[2], input[3], tap.w);
      }
    }
  }

  global uint* results =
      (global uint*)(target + (2 * first_block * planes.plane + rk_pack_index(planes, left, top))) + lane;
  RK_UNROLL
  for (int i = 0; i < RK_TENSOR_HEIGHT * 8; ++i) {
    const int row = i / 8, pack = i / 2 % 4, side = i % 2;
    if (pack < 2 * blocks && top + row < planes.height && left + 8 * side + lane / 4 < planes.width)
      results[4 * (row * planes.pitch + pack * planes.plane) + 32 * side] =
          rk_two_halves(fmax(sums[row][pack][2 * side], least), fmax(sums[row][pack][2 * side + 1], least));
  }
}
