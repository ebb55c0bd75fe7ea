// The filter of SVGF (Schied and others 2017), for devices that cannot run the network while the view moves:
// an edge-avoiding a-trous filter (Dammertz and others 2010) smooths as much as the variance calls for.
#include <denoise/reprojection.h>
#include <denoise/signal.h>
#include <integrator/resolve.h>

/// Writes each pixel's RkEstimate. A few samples cannot tell their own
/// variance, so then the neighbours stand in for more.
kernel void estimate_noise(RkCamera view, global const float4* shapes, global const float4* lights,
                           global const float* counts, float scale, global float4* target) {
  RK_VIEW_PIXEL;
  const RkPixelGeometry shape = rk_unpack_geometry(shapes[index]);
  const float3 light = rk_unpack_moments(lights[index]).light;
  if (shape.depth <= 0.0f) {
    target[index] = rk_float4(light, 0.0f);
    return;
  }
  const float count = counts[index];
  const int reach = count < 4.0f ? 2 : 1;
  const float per_depth =
      1.0f / (2.0f * (float)reach * rk_depth_slope(&view, x, y, shape.normal, shape.depth));
  float weights = 0.0f, means = 0.0f, squares = 0.0f, squared_means = 0.0f;
  for (int tap_y = max(y - reach, 0); tap_y <= min(y + reach, view.height - 1); ++tap_y)
    for (int tap_x = max(x - reach, 0); tap_x <= min(x + reach, view.width - 1); ++tap_x) {
      const int there = tap_y * view.width + tap_x;
      const RkMoments other = rk_unpack_moments(lights[there]);
      const float weight = rk_same_surface(shape, rk_unpack_geometry(shapes[there]), per_depth);
      const float luminance = rk_luminance(other.light);
      weights += weight;
      means += weight * luminance;
      squared_means += weight * luminance * luminance;
      squares += weight * other.mean_square;
    }
  const float known = count < 4.0f ? means * means / weights : squared_means;
  target[index] = rk_float4(light, scale * fmax(squares - known, 0.0f) / (weights * count));
}

/// One level of the filter, whose taps lie `stride` pixels apart.
kernel void smooth(RkCamera view, global const float4* shapes, global const float4* source,
                   global float4* target, int stride) {
  RK_VIEW_PIXEL;
  const RkPixelGeometry shape = rk_unpack_geometry(shapes[index]);
  const RkEstimate centre = rk_unpack_estimate(source[index]);
  if (shape.depth <= 0.0f) {
    target[index] = rk_float4(centre.light, centre.variance);
    return;
  }
  const float per_depth =
      1.0f / (2.0f * (float)stride * rk_depth_slope(&view, x, y, shape.normal, shape.depth));
  const float luminance = rk_luminance(centre.light);
  float3 sum = centre.light;
  float variance = centre.variance, weights = 1.0f;
  RK_UNROLL
  for (int tap = 0; tap < 9; ++tap) {
    const int across = tap % 3 - 1, down = tap / 3 - 1;
    if (tap == 4 || !rk_view_holds(&view, x + across * stride, y + down * stride)) continue;
    const int there = index + (down * view.width + across) * stride;
    const RkEstimate other = rk_unpack_estimate(source[there]);
    // With both variances the weight is the same either way, so that a bright sample's light is not lost.
    const float contrast =
        rk_square(rk_luminance(other.light) - luminance) / (centre.variance + other.variance + 1e-20f);
    const float weight = (across && down ? 0.35f : 0.6f) *
                         rk_same_surface(shape, rk_unpack_geometry(shapes[there]), per_depth) *
                         rk_fade(0.12f * contrast);
    sum += other.light * weight;
    variance += other.variance * weight * weight;
    weights += weight;
  }
  target[index] = rk_float4(sum / weights, variance / (weights * weights));
}

/// Puts albedo and emission back.
kernel void modulate(RkCamera view, global const RkFilmPixel* film, global const RkGuide* guides,
                     float guide_samples, global const float4* source, global float4* target) {
  RK_VIEW_PIXEL;
  const RkModulation modulation = rk_modulation(rk_unpack_guide(guides[index]), guide_samples);
  const float3 color = rk_unpack_estimate(source[index]).light * modulation.albedo + modulation.emission;
  target[index] = rk_float4(fmax(color, rk_splat3(0.0f)), rk_resolve(film[index]).w);
}

/// Writes an RkEstimate of each pixel's alpha, which glass and the shadow catcher make noisy. The film keeps
/// no variance of it. Differences between neighbours give one, in the direction that an edge disturbs least,
/// and that of coin flips bounds it.
kernel void estimate_alpha(RkCamera view, global const RkFilmPixel* film, global float4* target) {
  RK_VIEW_PIXEL;
  float alphas[25], mean = 0.0f;
  RK_UNROLL
  for (int tap = 0; tap < 25; ++tap) {
    const int tap_x = clamp(x + tap % 5 - 2, 0, view.width - 1),
              tap_y = clamp(y + tap / 5 - 2, 0, view.height - 1);
    alphas[tap] = rk_resolve(film[tap_y * view.width + tap_x]).w;
    mean += alphas[tap] / 25.0f;
  }
  float4 squares = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  RK_UNROLL
  for (int pair = 0; pair < 16; ++pair) {
    const int at = pair / 4 * 5 + pair % 4;
    const float4 steps = make_float4(alphas[at + 1] - alphas[at], alphas[at + 5] - alphas[at],
                                     alphas[at + 6] - alphas[at], alphas[at + 5] - alphas[at + 1]);
    squares += steps * steps;
  }
  const float spread = fmin(fmin(squares.x, squares.y), fmin(squares.z, squares.w)) / 32.0f;
  const float flips = fmax(mean * (1.0f - mean), 0.0f) / fmax(film[index].samples, 1.0f);
  // The least of four estimates is low, and the catcher's noise has a longer tail than coin flips.
  target[index] = rk_float4(rk_splat3(alphas[12]), 3.0f * fmin(spread, 3.0f * flips));
}

/// Puts the smoothed alpha beside the colours.
kernel void replace_alpha(RkCamera view, global const float4* source, global float4* target) {
  RK_VIEW_PIXEL;
  target[index].w = source[index].x;
}
