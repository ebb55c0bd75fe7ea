#pragma once

// What the host tells the denoiser and the inspector.

/// A camera, for going between pixels and points.
typedef struct {
  float4 right;    ///< w: half the picture's width, at distance 1 unless orthographic
  float4 up;       ///< w: half its height
  float4 forward;  ///< w: 1 if orthographic
  int width, height;
  int unused[2];
} RkView;

/// What a pixel's camera rays met. All are sums over samples.
typedef struct {
  float4 albedo;  ///< w: roughness
  float4 shape;   ///< The normal. w: depth along the view axis
  float4 glow;    ///< The light that came straight to the camera. w: the samples that hit a surface
} RkGuide;

// What the inspector draws.
#define RK_SHOW_ALBEDO 0
#define RK_SHOW_NORMAL 1
#define RK_SHOW_DEPTH 2
#define RK_SHOW_MARKS 3

/// What lies at a point of the picture.
typedef struct {
  uint object;  ///< RK_NONE for the background.
  uint material;
  float depth;
  uint unused;
} RkPick;
