// From a film and its guides to the input of the denoiser's network, as `prepare` in training/network.py.
#include <denoise/inputs.h>
#include <denoise/planes.h>

/// Writes the logarithms of a block's mean luminance and depth, each followed by 1. A mean of 0 gives zeros.
kernel void measure_blocks(RK_NOISY_PICTURE, global float4* blocks) {
  const int left = get_global_id(0) * RK_SCALE_BLOCK, top = get_global_id(1) * RK_SCALE_BLOCK;
  if (left >= size.x || top >= size.y) return;
  float4 sums = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  for (int y = top; y < min(top + RK_SCALE_BLOCK, size.y); ++y)
    for (int x = left; x < min(left + RK_SCALE_BLOCK, size.x); ++x) {
      const RkDenoiserInput input = rk_input_at(size, film, guides, guide_samples, of_alpha, x, y);
      sums += make_float4(rk_luminance(input.color), 1.0f, input.depth, input.depth > 0.0f ? 1.0f : 0.0f);
    }
  const float light = sums.x / sums.y, depth = sums.z / fmax(sums.w, 1.0f);
  blocks[get_global_id(1) * rk_blocks_along(size.x) + get_global_id(0)] =
      make_float4(light > 1e-20f ? log(light) : 0.0f, light > 1e-20f ? 1.0f : 0.0f,
                  depth > 1e-20f ? log(depth) : 0.0f, depth > 1e-20f ? 1.0f : 0.0f);
}

/// Writes the two packs of features, and the pyramid's finest level. Both are 0 beyond the picture.
kernel void prepare(RK_NOISY_PICTURE, global const float4* blocks, float has_variance, RkPlanes planes,
                    global uint4* features, global RkRatio* ratios) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= planes.width || y >= planes.height) return;
  float values[2 * RK_PACK_CHANNELS] = {0.0f};
  RkRatio ratio = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}};
  if (x < size.x && y < size.y) {
    const RkDenoiserInput input = rk_input_at(size, film, guides, guide_samples, of_alpha, x, y);
    const float4 sums = rk_sum_of_blocks(size, blocks, x, y);
    const float2 logarithms = make_float2(sums.x / fmax(sums.y, 1e-9f), sums.z / fmax(sums.w, 1e-9f));
    const float gain = native_exp(-logarithms.x);
    const float relief =
        input.depth > 0.0f ? 4.0f * (native_log(fmax(input.depth, 1e-20f)) - logarithms.y) : 0.0f;
    values[0] = 0.3f * native_log(input.color.x * gain + 0.02f);
    values[1] = 0.3f * native_log(input.color.y * gain + 0.02f);
    values[2] = 0.3f * native_log(input.color.z * gain + 0.02f);
    values[3] = (0.3f * native_log(input.error * gain + 0.002f) + 0.7f) * has_variance;
    values[4] = 0.6f * native_log(input.albedo.x + 0.04f) + 0.7f;
    values[5] = 0.6f * native_log(input.albedo.y + 0.04f) + 0.7f;
    values[6] = 0.6f * native_log(input.albedo.z + 0.04f) + 0.7f;
    values[7] = input.roughness;
    values[8] = input.normal.x;
    values[9] = input.normal.y;
    values[10] = input.normal.z;
    values[11] = relief / (1.0f + fabs(relief));
    values[12] = 0.3f * native_log(rk_luminance(input.emission) * gain + 1.0f);
    values[13] = 2.0f / sqrt(sqrt(fmin(input.samples, 512.0f)));
    values[14] = 1.5f - 3.0f / (1.0f + rk_luminance(input.color) * gain);
    values[15] = has_variance;
    ratio.light = rk_pack3(input.color);
    ratio.modulation = rk_pack3(rk_bounded(input.albedo + rk_splat3(0.04f) + input.emission * gain));
  }
  rk_store_pack(features + rk_pack_index(planes, x, y), values);
  rk_store_pack(features + (planes.plane + rk_pack_index(planes, x, y)), values + RK_PACK_CHANNELS);
  ratios[y * planes.width + x] = ratio;
}
