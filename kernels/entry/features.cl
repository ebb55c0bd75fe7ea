// From a film and its guides to the input of the denoiser's network, as `prepare` in training/network.py.
#include <denoise/guide.h>
#include <denoise/planes.h>
#include <integrator/resolve.h>

#define PICTURE \
  int2 size, global const RkFilmPixel *film, global const RkGuide *guides, float guide_samples, int of_alpha

/// A pixel's means.
typedef struct {
  float3 color, albedo, normal, emission;
  float error, roughness, depth, samples;
} Input;

/// A user's kernel may leave any value, and one NaN would spread far.
RK_INLINE float3 bounded(float3 v) { return fmin(fmax(v, rk_splat3(0.0f)), rk_splat3(1e15f)); }

/// Alpha is denoised as the light on a white surface.
RK_INLINE Input input_at(PICTURE, int x, int y) {
  const RkFilmPixel pixel = film[y * size.x + x];
  const RkGuide packed = guides[y * size.x + x];
  const RkGuideSums guide = rk_unpack_guide(packed);
  const float4 mean = rk_resolve(pixel);
  Input input;
  input.samples = fmax(pixel.samples, 1.0f);
  input.color = bounded(of_alpha ? rk_splat3(fmin(mean.w, 1.0f)) : rk_xyz(mean));
  const float variance = pixel.luminance_squares / input.samples - rk_square(rk_luminance(input.color));
  input.error = input.samples > 1.0f && variance > 0.0f ? sqrt(fmin(variance, 1e30f) / input.samples) : 0.0f;
  input.albedo = of_alpha ? rk_splat3(1.0f) : bounded(guide.albedo / guide_samples);
  input.emission = of_alpha ? rk_splat3(0.0f) : bounded(guide.emission / guide_samples);
  input.normal = fmin(fmax(guide.normal / guide_samples, rk_splat3(-1.0f)), rk_splat3(1.0f));
  input.roughness = fmin(guide.roughness / guide_samples, 1.0f);
  input.depth = guide.hits > 0.0f ? fmin(guide.depth / guide.hits, 1e30f) : 0.0f;
  return input;
}

RK_INLINE int blocks_along(int pixels) { return (pixels + RK_SCALE_BLOCK - 1) / RK_SCALE_BLOCK; }

/// Writes the logarithms of a block's mean luminance and depth, each followed by 1. A mean of 0 gives zeros.
kernel void measure_blocks(PICTURE, global float4* blocks) {
  const int left = get_global_id(0) * RK_SCALE_BLOCK, top = get_global_id(1) * RK_SCALE_BLOCK;
  if (left >= size.x || top >= size.y) return;
  float4 sums = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  for (int y = top; y < min(top + RK_SCALE_BLOCK, size.y); ++y)
    for (int x = left; x < min(left + RK_SCALE_BLOCK, size.x); ++x) {
      const Input input = input_at(size, film, guides, guide_samples, of_alpha, x, y);
      sums += make_float4(rk_luminance(input.color), 1.0f, input.depth, input.depth > 0.0f ? 1.0f : 0.0f);
    }
  const float light = sums.x / sums.y, depth = sums.z / fmax(sums.w, 1.0f);
  blocks[get_global_id(1) * blocks_along(size.x) + get_global_id(0)] =
      make_float4(light > 1e-20f ? log(light) : 0.0f, light > 1e-20f ? 1.0f : 0.0f,
                  depth > 1e-20f ? log(depth) : 0.0f, depth > 1e-20f ? 1.0f : 0.0f);
}

/// Of luminance and depth: a box of three blocks, interpolated.
RK_INLINE float2 local_logarithms(int2 size, global const float4* blocks, int x, int y) {
  const int left = (x + RK_SCALE_BLOCK / 2) / RK_SCALE_BLOCK - 2,
            top = (y + RK_SCALE_BLOCK / 2) / RK_SCALE_BLOCK - 2;
  const float across = ((float)x + 0.5f) / RK_SCALE_BLOCK - (float)left - 1.5f,
              down = ((float)y + 0.5f) / RK_SCALE_BLOCK - (float)top - 1.5f;
  float4 sums = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  RK_UNROLL
  for (int tap = 0; tap < 16; ++tap) {
    const int i = tap % 4, j = tap / 4;
    if (left + i < 0 || top + j < 0 || left + i >= blocks_along(size.x) || top + j >= blocks_along(size.y))
      continue;
    sums += blocks[(top + j) * blocks_along(size.x) + left + i] * ((i == 0   ? 1.0f - across
                                                                    : i == 3 ? across
                                                                             : 1.0f) *
                                                                   (j == 0   ? 1.0f - down
                                                                    : j == 3 ? down
                                                                             : 1.0f));
  }
  return make_float2(sums.x / fmax(sums.y, 1e-9f), sums.z / fmax(sums.w, 1e-9f));
}

/// Writes the two packs of features, and the pyramid's finest level. Both are 0 beyond the picture.
kernel void prepare(PICTURE, global const float4* blocks, float has_variance, RkPlanes planes,
                    global uint4* features, global RkRatio* ratios) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= planes.width || y >= planes.height) return;
  float values[2 * RK_PACK_CHANNELS] = {0.0f};
  RkRatio ratio = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}};
  if (x < size.x && y < size.y) {
    const Input input = input_at(size, film, guides, guide_samples, of_alpha, x, y);
    const float2 logarithms = local_logarithms(size, blocks, x, y);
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
    values[13] = 2.0f / sqrt(sqrt(input.samples));
    values[14] = 1.5f - 3.0f / (1.0f + rk_luminance(input.color) * gain);
    values[15] = has_variance;
    ratio.light = rk_pack3(input.color);
    ratio.modulation = rk_pack3(bounded(input.albedo + rk_splat3(0.04f) + input.emission * gain));
  }
  rk_store_pack(features + rk_pack_index(planes, x, y), values);
  rk_store_pack(features + (planes.plane + rk_pack_index(planes, x, y)), values + RK_PACK_CHANNELS);
  ratios[y * planes.width + x] = ratio;
}
