#pragma once

// What the host tells the denoiser and the inspector.

/// What a pixel's camera rays met. All are sums over samples. Files store these bytes; kernels read
/// them by name, through denoise/guide.h.
typedef struct {
  float4 albedo;    ///< w: roughness
  float4 normal;    ///< w: depth along the view axis
  float4 emission;  ///< The light that came straight to the camera. w: the samples that hit a surface
} RkGuide;

// What the inspector draws.
#define RK_SHOW_ALBEDO 0
#define RK_SHOW_NORMAL 1
#define RK_SHOW_DEPTH 2
#define RK_SHOW_SELECTION 3

/// What lies at a point of the image.
typedef struct {
  RkFloat3 position;
  uint object;  ///< RK_NONE for the background.
  RkFloat3 normal;
  uint material;
  float depth;
} RkPick;
