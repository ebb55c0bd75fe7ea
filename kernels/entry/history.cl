// Carries what earlier views saw into the present one, before a filter and after it.
#include <denoise/reprojection.h>
#include <denoise/signal.h>
#include <integrator/resolve.h>

/// Writes each pixel's RkPixelGeometry, its RkMoments, and the samples behind those.
/// `shift` leads from the earlier camera to this one. The network would take interpolated noise for detail,
/// so for it a pixel takes over one earlier pixel. `offsets` say where that light really lies, so that the
/// rounding does not add up.
kernel void gather(RkCamera view, global const RkFilmPixel* film, global const RkGuide* guides,
                   float guide_samples, global float4* shapes, global float4* lights, global float* counts,
                   RkCamera earlier_view, float4 shift, int interpolates, global float2* offsets,
                   global const float2* earlier_offsets, float max_earlier_samples,
                   global const float4* earlier_shapes, global const float4* earlier_lights,
                   global const float* earlier_counts) {
  RK_VIEW_PIXEL;
  const RkFilmPixel pixel = film[index];
  const RkGuideSums guide = rk_unpack_guide(guides[index]);
  const RkModulation modulation = rk_modulation(guide, guide_samples);
  const RkPixelGeometry shape = rk_guide_geometry(guide, pixel.samples > guide_samples);
  float count = fmax(pixel.samples, 1.0f);
  const float3 mean = rk_xyz(pixel.sum) / count, arriving = (mean - modulation.emission) / modulation.albedo;
  const float variance = fmax(pixel.luminance_squares / count - rk_square(rk_luminance(mean)), 0.0f);
  float4 light = rk_float4(
      arriving, rk_square(rk_luminance(arriving)) + variance / rk_square(rk_luminance(modulation.albedo)));

  float2 offset = make_float2(0.0f, 0.0f);
  const float3 then = rk_view_project(&earlier_view, rk_view_point(&view, x, y, shape.depth) + rk_xyz(shift));
  if (max_earlier_samples > 0.0f && shape.depth > 0.0f && then.z > 0.0f &&
      fabs(then.x) + fabs(then.y) < 1e6f) {
    const float coarser = fmax((float)view.height / (float)earlier_view.height, 1.0f);
    const float tolerance =
        3.0f * coarser * rk_depth_slope(&view, x, y, shape.normal, shape.depth) + 0.003f * then.z;
    const float left = floor(then.x), top = floor(then.y);
    float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    float weights = 0.0f, samples = 0.0f;
    int nearest = 0;
    float2 nearest_offset = make_float2(1e3f, 1e3f);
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
      const float2 away = make_float2((float)tap_x - then.x, (float)tap_y - then.y) + earlier_offsets[there];
      if (dot(away, away) >= dot(nearest_offset, nearest_offset)) continue;
      nearest = there;
      nearest_offset = away;
    }
    if (weights > 0.01f) {
      if (!interpolates) {
        sum = earlier_lights[nearest] * weights;
        samples = earlier_counts[nearest] * weights;
        offset = nearest_offset;
      }
      // Reflections slide over a polished surface, so its past is worth less.
      const float lasting = fmin(0.25f + 2.5f * guide.roughness / guide_samples, 1.0f);
      const float kept = fmin(samples / weights, max_earlier_samples * lasting);
      light = (light * count + sum * (kept / weights)) / (count + kept);
      count += kept;
      offset = offset * (kept / count);
    }
  }
  shapes[index] = rk_float4(shape.normal, shape.depth);
  lights[index] = light;
  counts[index] = count;
  offsets[index] = offset;
}

/// Writes the film that would have given those moments.
kernel void rebuild_film(RkCamera view, global const RkFilmPixel* film, global const RkGuide* guides,
                         float guide_samples, global const float4* lights, global const float* counts,
                         global RkFilmPixel* target) {
  RK_VIEW_PIXEL;
  const RkModulation modulation = rk_modulation(rk_unpack_guide(guides[index]), guide_samples);
  const RkMoments moments = rk_unpack_moments(lights[index]);
  const float3 mean = fmax(moments.light * modulation.albedo + modulation.emission, rk_splat3(0.0f));
  const float variance = fmax(moments.mean_square - rk_square(rk_luminance(moments.light)), 0.0f) *
                         rk_square(rk_luminance(modulation.albedo));
  RkFilmPixel pixel;
  pixel.samples = counts[index];
  pixel.sum = rk_float4(mean, rk_resolve(film[index]).w) * pixel.samples;
  pixel.luminance_squares = (variance + rk_square(rk_luminance(mean))) * pixel.samples;
  pixel.caught_light = pixel.caught_unshadowed = 0.0f;
  target[index] = pixel;
}

/// One sample a pixel makes edges and textures shimmer, so the earlier image is blended in, as far as it
/// lies among the colours around the pixel (Karis 2014).
kernel void antialias(RkCamera view, global const float4* shapes, global const float4* source,
                      global float4* colors, RkCamera earlier_view, float4 shift, float earlier_share,
                      global const float4* earlier_colors, write_only image2d_t frame) {
  RK_VIEW_PIXEL;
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

/// `widths` are those of the source and the target.
kernel void copy_rectangle(global const uint4* source, global uint4* target, int2 widths, int2 from, int2 to,
                           int2 size) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < size.x && y < size.y)
    target[(to.y + y) * widths.y + to.x + x] = source[(from.y + y) * widths.x + from.x + x];
}
