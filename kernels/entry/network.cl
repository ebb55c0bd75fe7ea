// The layers of the denoiser's U-Net.
#if RK_TENSOR_CORES
#include <denoise/tensor_convolution.h>
#else
#include <denoise/portable_convolution.h>
#endif

#define CONVOLUTION                                                                                     \
  RkPlanes planes, global const uint4 *RK_RESTRICT source, int packs,                                   \
      global const RkWeights *RK_RESTRICT weights, global const float *RK_RESTRICT biases, float least, \
      global uint4 *RK_RESTRICT target, int first_row

/// No result is below `least`, which makes the rectifier.
kernel void convolve(CONVOLUTION) {
  rk_convolve(planes, source, packs, weights, biases, least, target, first_row, 1);
}

#if RK_TENSOR_CORES
/// Two blocks of channels share the loads of their inputs.
kernel void convolve_two_blocks(CONVOLUTION) {
  rk_convolve(planes, source, packs, weights, biases, least, target, first_row, 2);
}
#endif

/// Takes the greatest of four pixels.
kernel void pool(RkPlanes fine_planes, global const uint4* fine, RkPlanes coarse_planes,
                 global uint4* coarse) {
  const int x = get_global_id(0), y = get_global_id(1), pack = get_global_id(2);
  if (x >= coarse_planes.width || y >= coarse_planes.height) return;
  fine += pack * fine_planes.plane + rk_pack_index(fine_planes, 2 * x, 2 * y);
  float greatest[RK_PACK_CHANNELS], values[RK_PACK_CHANNELS];
  rk_load_pack(fine, greatest);
  RK_UNROLL
  for (int i = 1; i < 4; ++i) {
    rk_load_pack(fine + (i / 2 * fine_planes.pitch + i % 2), values);
    RK_UNROLL
    for (int c = 0; c < RK_PACK_CHANNELS; ++c)
      greatest[c] = values[c] > greatest[c] ? values[c] : greatest[c];
  }
  rk_store_pack(coarse + (pack * coarse_planes.plane + rk_pack_index(coarse_planes, x, y)), greatest);
}

/// Adds each coarse pixel to its four fine ones.
kernel void add_coarse(RkPlanes fine_planes, global uint4* fine, RkPlanes coarse_planes,
                       global const uint4* coarse) {
  const int x = get_global_id(0), y = get_global_id(1), pack = get_global_id(2);
  if (x >= fine_planes.width || y >= fine_planes.height) return;
  fine += pack * fine_planes.plane + rk_pack_index(fine_planes, x, y);
  float sums[RK_PACK_CHANNELS], values[RK_PACK_CHANNELS];
  rk_load_pack(fine, sums);
  rk_load_pack(coarse + (pack * coarse_planes.plane + rk_pack_index(coarse_planes, x / 2, y / 2)), values);
  RK_UNROLL
  for (int c = 0; c < RK_PACK_CHANNELS; ++c) sums[c] += values[c];
  rk_store_pack(fine, sums);
}
