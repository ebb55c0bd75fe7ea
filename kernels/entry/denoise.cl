// A real-time denoiser after SVGF (Schied and others 2017): earlier views are reprojected and blended in, and
// an edge-avoiding a-trous filter (Dammertz and others 2010) smooths as much as the variance calls for.
#include <denoise/reprojection.h>
#include <denoise/signal.h>
#include <integrator/resolve.h>

#define THIS_PIXEL                                      \
  const int x = get_global_id(0), y = get_global_id(1); \
  if (!rk_view_holds(&view, x, y)) return;              \
  const int index = y * view.width + x

/// Writes each pixel's RkPixelGeometry, its RkMoments, and the samples behind those.
/// `shift` leads from the earlier camera to this one.
kernel void gather(RkCamera view, global const RkFilmPixel* film, global const RkGuide* guides,
                   float guide_samples, global float4* shapes, global float4* lights, global float* counts,
                   RkCamera earlier_view, float4 shift, float max_earlier_samples,
                   global const float4* earlier_shapes, global const float4* earlier_lights,
                   global const float* earlier_counts) {
  THIS_PIXEL;
  const RkFilmPixel pixel = film[index];
  const RkGuideSums guide = rk_unpack_guide(guides[index]);
  const RkModulation modulation = rk_modulation(guide, guide_samples);
  const RkPixelGeometry shape = rk_guide_geometry(guide, pixel.samples > guide_samples);
  float count = fmax(pixel.samples, 1.0f);
  const float3 mean = rk_xyz(pixel.sum) / count, arriving = (mean - modulation.emission) / modulation.albedo;
  const float variance = fmax(pixel.luminance_squares / count - rk_square(rk_luminance(mean)), 0.0f);
  float4 light = rk_float4(
      arriving, rk_square(rk_luminance(arriving)) + variance / rk_square(rk_luminance(modulation.albedo)));

  const float3 then = rk_view_project(&earlier_view, rk_view_point(&view, x, y, shape.depth) + rk_xyz(shift));
  if (max_earlier_samples > 0.0f && shape.depth > 0.0f && then.z > 0.0f &&
      fabs(then.x) + fabs(then.y) < 1e6f) {
    const float coarser = fmax((float)view.height / (float)earlier_view.height, 1.0f);
    const float tolerance =
        3.0f * coarser * rk_depth_slope(&view, x, y, shape.normal, shape.depth) + 0.003f * then.z;
    const float left = floor(then.x), top = floor(then.y);
    float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    float weights = 0.0f, samples = 0.0f;
    for (int tap = 0; tap < 4; ++tap) {
      const int tap_x = (int)left + (tap & 1), tap_y = (int)top + (tap >> 1);
      if (!rk_view_holds(&earlier_view, tap_x, tap_y)) continue;
      const int there = tap_y * earlier_view.width + tap_x;
      const RkPixelGeometry other = rk_unpack_geometry(earlier_shapes[there]);
      if (fabs(other.depth - then.z) > tolerance || dot(other.normal, shape.normal) < 0.7f) continue;
      const float weight = (1.0f - fabs(then.x - (float)tap_x)) * (1.0f - fabs(then.y - (float)tap_y));
      sum += earlier_lights[there] * weight;
      samples += earlier_counts[there] * weight;
      weights += weight;
    }
    if (weights > 0.01f) {
      // Reflections slide over a polished surface, so its past is worth less.
      const float lasting = fmin(0.25f + 2.5f * guide.roughness / guide_samples, 1.0f);
      const float kept = fmin(samples / weights, max_earlier_samples * lasting);
      light = (light * count + sum * (kept / weights)) / (count + kept);
      count += kept;
    }
  }
  shapes[index] = rk_float4(shape.normal, shape.depth);
  lights[index] = light;
  counts[index] = count;
}

/// Writes each pixel's RkEstimate. A few samples cannot tell their own
/// variance, so then the neighbours stand in for more.
kernel void estimate_noise(RkCamera view, global const float4* shapes, global const float4* lights,
                           global const float* counts, float scale, global float4* target) {
  THIS_PIXEL;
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
  THIS_PIXEL;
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

/// Puts albedo and emission back, and gives way to the film by `trust`.
kernel void modulate(RkCamera view, global const RkFilmPixel* film, global const RkGuide* guides,
                     float guide_samples, global const float4* source, global float4* target, float trust) {
  THIS_PIXEL;
  const RkModulation modulation = rk_modulation(rk_unpack_guide(guides[index]), guide_samples);
  const float4 truth = rk_resolve(film[index]);
  const float4 smoothed =
      rk_float4(rk_unpack_estimate(source[index]).light * modulation.albedo + modulation.emission, truth.w);
  target[index] = fmax(smoothed + (truth - smoothed) * trust, make_float4(0.0f, 0.0f, 0.0f, 0.0f));
}

/// Writes an RkEstimate of each pixel's alpha, which glass and the shadow catcher make noisy. The film keeps
/// no variance of it. Differences between neighbours give one, in the direction that an edge disturbs least,
/// and that of coin flips bounds it.
kernel void estimate_alpha(RkCamera view, global const RkFilmPixel* film, global float4* target) {
  THIS_PIXEL;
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

/// Puts the smoothed alpha beside the colours, and gives way to the film by `trust`.
kernel void replace_alpha(RkCamera view, global const float4* source, global float4* target, float trust) {
  THIS_PIXEL;
  target[index].w = mix(source[index].x, target[index].w, trust);
}

/// One sample a pixel makes edges and textures shimmer, so the earlier image is blended in, as far as it
/// lies among the colours around the pixel (Karis 2014).
kernel void antialias(RkCamera view, global const float4* shapes, global const float4* source,
                      global float4* colors, RkCamera earlier_view, float4 shift, float earlier_share,
                      global const float4* earlier_colors, write_only image2d_t frame) {
  THIS_PIXEL;
  float4 color = source[index];
  if (earlier_share > 0.0f) {
    float4 least = color, greatest = color;
    float nearest = RK_FAR;
    for (int tap_y = max(y - 1, 0); tap_y <= min(y + 1, view.height - 1); ++tap_y)
      for (int tap_x = max(x - 1, 0); tap_x <= min(x + 1, view.width - 1); ++tap_x) {
        const int there = tap_y * view.width + tap_x;
        least = fmin(least, source[there]);
        greatest = fmax(greatest, source[there]);
        const float depth = rk_unpack_geometry(shapes[there]).depth;
        if (depth > 0.0f) nearest = fmin(nearest, depth);
      }
    const float3 point = nearest < RK_FAR ? rk_view_point(&view, x, y, nearest) + rk_xyz(shift)
                                          : rk_view_point(&view, x, y, 1.0f);
    const float3 then = rk_view_project(&earlier_view, point);
    if (then.z > 0.0f && then.x >= 0.0f && then.y >= 0.0f && then.x < (float)(earlier_view.width - 1) &&
        then.y < (float)(earlier_view.height - 1)) {
      global const float4* above = earlier_colors + ((int)then.y * earlier_view.width + (int)then.x);
      global const float4* below = above + earlier_view.width;
      const float across = then.x - floor(then.x), down = then.y - floor(then.y);
      const float4 upper = above[0] + (above[1] - above[0]) * across;
      const float4 lower = below[0] + (below[1] - below[0]) * across;
      color += (fmin(fmax(upper + (lower - upper) * down, least), greatest) - color) * earlier_share;
    }
  }
  colors[index] = color;
  write_imagef(frame, make_int2(x, y), color);
}

/// The standard error of each pixel's luminance, relative to that luminance.
kernel void show_noise(write_only image2d_t frame, global const RkFilmPixel* film, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  const RkFilmPixel pixel = film[y * width + x];
  const float count = fmax(pixel.samples, 1.0f), mean = rk_luminance(rk_xyz(pixel.sum)) / count;
  const float variance = fmax(pixel.luminance_squares / count - mean * mean, 0.0f) / (count - 1.0f);
  const float error = count < 2.0f ? 1.0f : mean > 0.0f ? sqrt(variance) / mean : 0.0f;
  write_imagef(frame, make_int2(x, y), make_float4(error, error, error, 1.0f));
}
