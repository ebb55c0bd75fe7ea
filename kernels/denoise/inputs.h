#pragma once

#include <denoise/guide.h>
#include <integrator/resolve.h>

#define RK_NOISY_PICTURE \
  int2 size, global const RkFilmPixel *film, global const RkGuide *guides, float guide_samples, int of_alpha

/// A pixel's means.
typedef struct {
  float3 color, albedo, normal, emission;
  float error, roughness, depth, samples;
} RkDenoiserInput;

/// A user's kernel may leave any value, and one NaN would spread far.
RK_INLINE float3 rk_bounded(float3 v) { return fmin(fmax(v, rk_splat3(0.0f)), rk_splat3(1e15f)); }

/// Alpha is denoised as the light on a white surface.
RK_INLINE RkDenoiserInput rk_input_at(RK_NOISY_PICTURE, int x, int y) {
  const RkFilmPixel pixel = film[y * size.x + x];
  const RkGuide packed = guides[y * size.x + x];
  const RkGuideSums guide = rk_unpack_guide(packed);
  const float4 mean = rk_resolve(pixel);
  RkDenoiserInput input;
  input.samples = fmax(pixel.samples, 1.0f);
  input.color = rk_bounded(of_alpha ? rk_splat3(fmin(mean.w, 1.0f)) : rk_xyz(mean));
  const float variance = pixel.luminance_squares / input.samples - rk_square(rk_luminance(input.color));
  input.error = input.samples > 1.0f && variance > 0.0f ? sqrt(fmin(variance, 1e30f) / input.samples) : 0.0f;
  input.albedo = of_alpha ? rk_splat3(1.0f) : rk_bounded(guide.albedo / guide_samples);
  input.emission = of_alpha ? rk_splat3(0.0f) : rk_bounded(guide.emission / guide_samples);
  input.normal = fmin(fmax(guide.normal / guide_samples, rk_splat3(-1.0f)), rk_splat3(1.0f));
  input.roughness = fmin(guide.roughness / guide_samples, 1.0f);
  input.depth = guide.hits > 0.0f ? fmin(guide.depth / guide.hits, 1e30f) : 0.0f;
  return input;
}

RK_INLINE int rk_blocks_along(int pixels) { return (pixels + RK_SCALE_BLOCK - 1) / RK_SCALE_BLOCK; }

/// The sum over three blocks by three around a pixel, interpolated.
RK_INLINE float4 rk_sum_of_blocks(int2 size, global const float4* blocks, int x, int y) {
  const int left = (x + RK_SCALE_BLOCK / 2) / RK_SCALE_BLOCK - 2,
            top = (y + RK_SCALE_BLOCK / 2) / RK_SCALE_BLOCK - 2;
  const float across = ((float)x + 0.5f) / RK_SCALE_BLOCK - (float)left - 1.5f,
              down = ((float)y + 0.5f) / RK_SCALE_BLOCK - (float)top - 1.5f;
  float4 sums = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  RK_UNROLL
  for (int tap = 0; tap < 16; ++tap) {
    const int i = tap % 4, j = tap / 4;
    if (left + i < 0 || top + j < 0 || left + i >= rk_blocks_along(size.x) ||
        top + j >= rk_blocks_along(size.y))
      continue;
    sums += blocks[(top + j) * rk_blocks_along(size.x) + left + i] * ((i == 0   ? 1.0f - across
                                                                       : i == 3 ? across
                                                                                : 1.0f) *
                                                                      (j == 0   ? 1.0f - down
                                                                       : j == 3 ? down
                                                                                : 1.0f));
  }
  return sums;
}
