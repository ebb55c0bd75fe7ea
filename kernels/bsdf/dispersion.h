#pragma once

#include <math/vectors.h>

/// The colour of the wavelength a share `u` of the way from violet to red. Its mean over `u` is white.
RK_INLINE float3 rk_wavelength_color(float u) {
  const float blue = rk_saturate(2.0f - 4.0f * u), red = rk_saturate(4.0f * u - 2.0f);
  return make_float3(red * (8.0f / 3.0f), (1.0f - red - blue) * 4.0f, blue * (8.0f / 3.0f));
}

/// Cauchy's equation through the Abbe number, as KHR_materials_dispersion gives it.
RK_INLINE float rk_dispersed_ior(float ior, float dispersion, float u) {
  const float nanometres = mix(430.0f, 660.0f, u);
  return ior + (ior - 1.0f) * dispersion / 20.0f * (523655.0f / rk_square(nanometres) - 1.5168f);
}
