#pragma once

#include <denoise/view.h>
#include <integrator/film.h>

// The filter works on the light that arrives at a surface: the picture without emission, divided by the
// albedo. Textures and lamps are put back afterwards, as sharp as they were.

typedef struct {
  float3 albedo;
  float3 emission;
} RkModulation;

RK_INLINE RkModulation rk_modulation(RkGuide guide, float guide_samples) {
  const float3 albedo = rk_xyz(guide.albedo) / guide_samples;
  RkModulation modulation;
  modulation.albedo = make_float3(fmax(albedo.x, 0.02f), fmax(albedo.y, 0.02f), fmax(albedo.z, 0.02f));
  modulation.emission = rk_xyz(guide.glow) / guide_samples;
  return modulation;
}

/// The mean normal and depth. A depth of 0 marks a pixel that is left as it is.
RK_INLINE float4 rk_guide_shape(RkGuide guide, bool is_behind_film) {
  const float3 normal = rk_xyz(guide.shape);
  // Once the film has more samples than the guides, taking the emission away would leave some of it.
  const bool is_unsure = is_behind_film && rk_max3(rk_xyz(guide.glow)) > 0.0f;
  if (is_unsure || !(dot(normal, normal) > 1e-6f)) return make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  return rk_float4(rk_normalize(normal), guide.shape.w / guide.glow.w);
}

/// Close to exp(-x), and much cheaper on a CPU.
RK_INLINE float rk_fade(float x) { return rk_square(rk_square(fmax(1.0f - 0.2f * x, 0.0f))); }

/// How likely two pixels are to lie on one smooth surface. `per_depth` is 1 over the tolerated difference.
RK_INLINE float rk_same_surface(float4 shape, float4 other, float per_depth) {
  const float bend = 1.0f - (shape.x * other.x + shape.y * other.y + shape.z * other.z);
  return rk_fade(24.0f * bend + fabs(shape.w - other.w) * per_depth);
}
