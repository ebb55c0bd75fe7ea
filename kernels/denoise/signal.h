#pragma once

#include <denoise/guide.h>

// The history and the quick filter work on the light that arrives at a surface: the image without emission,
// divided by the albedo. Textures and lamps are put back afterwards, as sharp as they were.

// The denoiser's buffers hold a float4 for each pixel, in one of these three forms.

/// A pixel's mean normal and depth. A depth of 0 marks a pixel that is left as it is.
typedef struct {
  float3 normal;
  float depth;
} RkPixelGeometry;

typedef struct {
  float3 light;
  float mean_square;  ///< Of its luminance.
} RkMoments;

typedef struct {
  float3 light;
  float variance;  ///< Of its luminance.
} RkEstimate;

RK_INLINE RkPixelGeometry rk_unpack_geometry(float4 packed) {
  const RkPixelGeometry geometry = {rk_xyz(packed), packed.w};
  return geometry;
}

RK_INLINE RkMoments rk_unpack_moments(float4 packed) {
  const RkMoments moments = {rk_xyz(packed), packed.w};
  return moments;
}

RK_INLINE RkEstimate rk_unpack_estimate(float4 packed) {
  const RkEstimate estimate = {rk_xyz(packed), packed.w};
  return estimate;
}

typedef struct {
  float3 albedo;
  float3 emission;
} RkModulation;

RK_INLINE RkModulation rk_modulation(RkGuideSums guide, float guide_samples) {
  const RkModulation modulation = {fmax(guide.albedo / guide_samples, rk_splat3(0.02f)),
                                   guide.emission / guide_samples};
  return modulation;
}

RK_INLINE RkPixelGeometry rk_guide_geometry(RkGuideSums guide, bool is_behind_film) {
  // Once the film has more samples than the guides, taking the emission away would leave some of it.
  const bool is_unsure = is_behind_film && rk_max3(guide.emission) > 0.0f;
  RkPixelGeometry geometry = {rk_splat3(0.0f), 0.0f};
  if (is_unsure || !(dot(guide.normal, guide.normal) > 1e-6f)) return geometry;
  geometry.normal = rk_normalize(guide.normal);
  geometry.depth = guide.depth / guide.hits;
  return geometry;
}

/// Close to exp(-x), and much cheaper on a CPU.
RK_INLINE float rk_fade(float x) { return rk_square(rk_square(fmax(1.0f - 0.2f * x, 0.0f))); }

/// How likely two pixels are to lie on one smooth surface. `per_depth` is 1 over the tolerated difference.
RK_INLINE float rk_same_surface(RkPixelGeometry a, RkPixelGeometry b, float per_depth) {
  const float bend = 1.0f - (a.normal.x * b.normal.x + a.normal.y * b.normal.y + a.normal.z * b.normal.z);
  return rk_fade(24.0f * bend + fabs(a.depth - b.depth) * per_depth);
}
