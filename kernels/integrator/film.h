#pragma once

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

/// `light` is the sum of a path's RkStep::light.
RK_INLINE void rk_add_sample(RkFilmPixel* pixel, float4 light) {
  // One NaN or infinity would spoil the pixel for good.
  if (!(rk_sum3(rk_xyz(light)) < RK_FAR)) light = make_float4(0.0f, 0.0f, 0.0f, light.w);
  const float count = pixel->samples;
  pixel->samples = count + 1.0f;
  if (light.w < 0.0f) {
    pixel->caught_light = rk_add_term(pixel->caught_light, light.x, count);
    pixel->caught_unshadowed = rk_add_term(pixel->caught_unshadowed, light.y, count);
  } else {
    pixel->sum = rk_add_term4(pixel->sum, light, count);
    pixel->luminance_squares =
        rk_add_term(pixel->luminance_squares, rk_square(rk_luminance(rk_xyz(light))), count);
  }
}

RK_INLINE float4 rk_resolve(RkFilmPixel pixel) {
  float4 color = pixel.sum / fmax(pixel.samples, 1.0f);
  if (pixel.caught_unshadowed > 0.0f)
    color.w += (1.0f - color.w) * rk_saturate(1.0f - pixel.caught_light / pixel.caught_unshadowed);
  return color;
}
