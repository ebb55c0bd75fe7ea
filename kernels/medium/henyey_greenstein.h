#pragma once

#include <math/sampling.h>

// Henyey and Greenstein's phase function, whose mean cosine is `g`.

/// `cosine` is 1 where light goes straight on.
RK_INLINE float rk_phase(float g, float cosine) {
  const float spread = fmax(1.0f + g * g - 2.0f * g * cosine, 1e-6f);
  return (1.0f - g * g) / (4.0f * RK_PI * spread * sqrt(spread));
}

RK_INLINE float3 rk_sample_phase(float g, float3 direction, float2 u) {
  float cosine = 1.0f - 2.0f * u.x;
  if (fabs(g) > 1e-3f) cosine = (1.0f + g * g - rk_square((1.0f - g * g) / (1.0f + g * cosine))) / (2.0f * g);
  cosine = clamp(cosine, -1.0f, 1.0f);
  return rk_to_world(rk_frame_around(direction),
                     rk_around_z(cosine, rk_safe_sqrt(1.0f - cosine * cosine), u.y));
}
