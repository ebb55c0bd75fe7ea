#pragma once

#include <math/vectors.h>
#include <shared/scene_data.h>

/// Linear and premultiplied.
RK_INLINE float4 rk_resolve(RkFilmPixel pixel) {
  float4 color = pixel.sum / fmax(pixel.samples, 1.0f);
  // Russian roulette can leave more than all of the backdrop.
  color.w = fmax(color.w, 0.0f);
  if (pixel.caught_unshadowed > 0.0f)
    color.w += (1.0f - color.w) * rk_saturate(1.0f - pixel.caught_light / pixel.caught_unshadowed);
  return color;
}
