#pragma once

#include <integrator/layers.h>
#include <math/long_sums.h>
#include <math/vectors.h>
#include <shared/scene_data.h>

/// Pixels are numbered down the columns of strips four rows high, so that 32 in a row are 8 x 4.
#define RK_STRIP_HEIGHT 4

/// In the region's own coordinates.
RK_INLINE int2 rk_numbered_pixel(RkBatch batch, uint number) {
  const uint strip_pixels = (uint)batch.width * RK_STRIP_HEIGHT;
  const uint top = number / strip_pixels * RK_STRIP_HEIGHT, within = number % strip_pixels;
  const uint rows = min((uint)batch.height - top, (uint)RK_STRIP_HEIGHT);
  return make_int2((int)(within / rows), (int)(top + within % rows));
}

// A batch with a width of 0 has no region. Its pixels are `listed`, as y * 65536 + x in the image, and its
// film has one entry for each of them.

RK_INLINE uint rk_film_index(RkBatch batch, uint number) {
  if (batch.width == 0) return number;
  const int2 pixel = rk_numbered_pixel(batch, number);
  return (uint)pixel.y * (uint)batch.width + (uint)pixel.x;
}

RK_INLINE int2 rk_image_pixel(RkBatch batch, global const uint* listed, uint number) {
  if (batch.width == 0) return make_int2((int)(listed[number] & 0xffffu), (int)(listed[number] >> 16));
  const int2 pixel = rk_numbered_pixel(batch, number);
  return make_int2(batch.x + pixel.x, batch.y + pixel.y);
}

/// All that one path has found.
typedef struct {
  float4 light;  ///< w: RkShadow::caught, of the shadow rays that got through.
  float clear;   ///< One less its alpha.
  float
      unshadowed;  ///< What `light.w` would be with nothing in the way. Below 0: so much cannot be shadowed.
} RkSample;

/// One NaN or infinity would spoil the pixel for good.
RK_INLINE bool rk_is_sound(RkSample sample) {
  return rk_sum3(rk_xyz(sample.light)) +
             (RK_HAS_BACKDROP ? sample.light.w + sample.clear + sample.unshadowed : 0.0f) <
         RK_FAR;
}

RK_INLINE void rk_add_sample(RkFilmPixel* pixel, RkSample sample) {
  const bool is_sound = rk_is_sound(sample);
  const float3 light = is_sound ? rk_xyz(sample.light) : rk_splat3(0.0f);
  const float count = pixel->samples;
  pixel->samples = count + 1.0f;
  pixel->sum = rk_add_term4(
      pixel->sum, rk_float4(light, RK_HAS_BACKDROP && is_sound ? 1.0f - sample.clear : 1.0f), count);
  pixel->luminance_squares = rk_add_term(pixel->luminance_squares, rk_square(rk_luminance(light)), count);
  if (!RK_HAS_BACKDROP || !is_sound) return;
  pixel->caught_light =
      rk_add_term(pixel->caught_light, sample.light.w + fmax(-sample.unshadowed, 0.0f), count);
  pixel->caught_unshadowed = rk_add_term(pixel->caught_unshadowed, fabs(sample.unshadowed), count);
}

/// `count` is that of the pixel's earlier samples.
RK_INLINE void rk_add_to_layer(global float4* layers, uint pixel, int layer, float3 light, float count) {
  global float4* sum = layers + ((size_t)pixel * RK_LAYERS + layer);
  *sum = rk_add_term4(*sum, rk_float4(light, 0.0f), count);
}
