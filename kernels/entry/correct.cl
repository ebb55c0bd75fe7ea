// Moves a denoised picture back towards the film wherever they differ by more than noise explains, as
// `corrected` in training/network.py. So the picture converges, whatever the network does.
#include <denoise/inputs.h>

#define BLOCKS global float4 *residuals, global float4 *colors_and_noise

/// Sums each block's residuals with their squares, and its colours with the squares that noise explains. All
/// are relative to the denoised luminance. Black blocks do not count, and black pixels hardly do, or the
/// trace of light that leaks into them would darken all around.
kernel void measure_residuals(RK_NOISY_PICTURE, float has_variance, global const float4* colors, BLOCKS) {
  const int left = get_global_id(0) * RK_SCALE_BLOCK, top = get_global_id(1) * RK_SCALE_BLOCK;
  if (left >= size.x || top >= size.y) return;
  const int right = min(left + RK_SCALE_BLOCK, size.x), bottom = min(top + RK_SCALE_BLOCK, size.y);
  float light = 0.0f;
  for (int y = top; y < bottom; ++y)
    for (int x = left; x < right; ++x)
      light += rk_luminance(rk_input_at(size, film, guides, guide_samples, of_alpha, x, y).color);
  const float least = 0.1f * light / (RK_SCALE_BLOCK * RK_SCALE_BLOCK);
  float4 residual_sums = make_float4(0.0f, 0.0f, 0.0f, 0.0f), color_sums = residual_sums;
  for (int y = top; y < bottom && least > 0.0f; ++y)
    for (int x = left; x < right; ++x) {
      const RkDenoiserInput input = rk_input_at(size, film, guides, guide_samples, of_alpha, x, y);
      const float3 color = rk_xyz(colors[y * size.x + x]);
      const float scale = 1.0f / (rk_luminance(color) + least + 1e-20f);
      const float3 residual = (input.color - color) * scale;
      const float square = rk_square(rk_luminance(residual));
      // Few samples understate their noise, and many stratified ones overstate it.
      float noise = fmin(4.0f / sqrt(sqrt(input.samples)), 16.0f / sqrt(input.samples)) *
                    rk_square(input.error * scale);
      // With no variance to go by, the count of samples decides.
      if (rk_luminance(input.color) == 0.0f || input.samples < 2.0f || has_variance == 0.0f)
        noise = 2.0f * square * fmin(64.0f / input.samples, 1.0f);
      residual_sums += rk_float4(residual, square);
      color_sums += rk_float4(color * scale, noise);
    }
  const int block = get_global_id(1) * rk_blocks_along(size.x) + get_global_id(0);
  residuals[block] = residual_sums;
  colors_and_noise[block] = color_sums;
}

/// First restores the local brightness, and then the pixel's own value. Both shrink as James and Stein's
/// estimator does.
kernel void correct(RK_NOISY_PICTURE, global float4* colors, BLOCKS) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;
  const float4 residual = rk_sum_of_blocks(size, residuals, x, y),
               sums = rk_sum_of_blocks(size, colors_and_noise, x, y);
  const float bias =
      fmax(1.0f - 2.0f * residual.w / (rk_square(rk_luminance(rk_xyz(residual))) + 1e-20f), 0.0f);
  const float3 gain = rk_splat3(1.0f) + rk_xyz(residual) / (rk_xyz(sums) + rk_splat3(1e-6f)) * bias;
  const float4 color = colors[y * size.x + x];
  const float3 level = rk_xyz(color) * fmin(fmax(gain, rk_splat3(0.8f)), rk_splat3(1.25f));
  const float3 own = rk_input_at(size, film, guides, guide_samples, of_alpha, x, y).color;
  colors[y * size.x + x] = rk_float4(mix(own, level, fmin(sums.w / (residual.w + 1e-20f), 1.0f)), color.w);
}

RK_INLINE float alpha_residual(int2 size, global const RkFilmPixel* film, global const float4* colors, int x,
                               int y) {
  if (x >= size.x || y >= size.y) return 0.0f;
  const RkFilmPixel pixel = film[y * size.x + x];
  return rk_saturate(rk_resolve(pixel).w) - colors[y * size.x + x].w;
}

/// The film keeps no variance of alpha. But noise differs from pixel to pixel, and bias does not. So this
/// sums each block's squared residuals, and their products with those to the right and below.
kernel void measure_alpha(RK_NOISY_PICTURE, global const float4* colors, global float4* residuals) {
  const int left = get_global_id(0) * RK_SCALE_BLOCK, top = get_global_id(1) * RK_SCALE_BLOCK;
  if (left >= size.x || top >= size.y) return;
  float4 sums = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  for (int y = top; y < min(top + RK_SCALE_BLOCK, size.y); ++y)
    for (int x = left; x < min(left + RK_SCALE_BLOCK, size.x); ++x) {
      const float residual = alpha_residual(size, film, colors, x, y);
      sums += make_float4(residual, alpha_residual(size, film, colors, x + 1, y),
                          alpha_residual(size, film, colors, x, y + 1), 0.0f) *
              residual;
    }
  residuals[get_global_id(1) * rk_blocks_along(size.x) + get_global_id(0)] = sums;
}

kernel void correct_alpha(RK_NOISY_PICTURE, global float4* colors, global const float4* residuals) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;
  const float4 sums = rk_sum_of_blocks(size, residuals, x, y);
  // Chance alone gives a correlation of about 0.05, and the bias along a slanted edge shows only in part.
  const float bias = rk_saturate(2.0f * (fmax(sums.y, sums.z) / (sums.x + 1e-20f) - 0.05f));
  colors[y * size.x + x].w += alpha_residual(size, film, colors, x, y) * bias;
}
