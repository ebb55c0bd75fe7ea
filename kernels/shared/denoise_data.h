#pragma once

// What the host tells the denoiser and the inspector.

/// What a pixel's camera rays met. All are sums over samples. Files store these bytes; kernels read
/// them by name, through denoise/guide.h.
typedef struct {
  float4 albedo;    ///< w: roughness
  float4 normal;    ///< w: depth along the view axis
  float4 emission;  ///< The light that came straight to the camera. w: the samples that hit a surface
} RkGuide;

/// The shape of the network's activations on one level. They are half floats, in packs of 8 channels. Each
/// pack has a plane of its own, whose border of zeros spares convolutions all tests of bounds.
typedef struct {
  int width, height;
  int pitch, plane;  ///< From one row to the next, and from one plane to the next, in packs.
} RkPlanes;
#define RK_PACK_CHANNELS 8
#define RK_PLANE_MARGIN 8  // Before each row, so that it starts on a line of the cache.
/// A convolution's thread makes so many channels.
#define RK_CHANNEL_BLOCK 16
/// The pixels that a warp makes with tensor cores, across and down; that a GPU's thread makes without them,
/// down; and that a CPU's thread makes, across.
#define RK_TENSOR_WIDTH 16
#define RK_TENSOR_HEIGHT 4
#define RK_GPU_STRIP 4
#define RK_CPU_STRIP 16
/// The side of the blocks whose means give the network's input its local scale.
#define RK_SCALE_BLOCK 8

/// A pixel's alpha is left alone if the pixels within this reach agree with it. For 0, all of them must. An
/// opaque pixel with enough samples needs only half, so that an object stays solid up to its outline.
#define RK_ALPHA_REACH 2
#define RK_ALPHA_TAPS 25
#define RK_OPAQUE_TAPS_NEEDED(samples) ((samples) >= 8.0f ? RK_ALPHA_TAPS / 2 + 1 : RK_ALPHA_TAPS)

/// The light that the pyramid filters, and the modulation that it is divided by afterwards.
typedef struct {
  RkFloat3 light, modulation;
} RkRatio;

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
  RkFloat3 rest_position, rest_normal;  ///< Where it would be if its mesh were in its rest pose.
} RkPick;
