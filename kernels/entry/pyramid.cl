// Filters a picture with the weights that the network has predicted, as `filtered` in training/network.py.
#include <denoise/guide.h>
#include <denoise/planes.h>
#include <integrator/resolve.h>

// The channels of a head. The first eight are for the pixel's neighbours.
#define PARENTS 8
#define POOLING 12
#define MODULATION 13

typedef struct {
  float3 light, modulation;
} Sums;

RK_INLINE void add(Sums* sums, global const RkRatio* ratio, float weight) {
  sums->light += rk_float3(ratio->light) * weight;
  sums->modulation += rk_float3(ratio->modulation) * weight;
}

RK_INLINE RkRatio mean_of(Sums sums, float weights) {
  const RkRatio ratio = {rk_pack3(sums.light / weights), rk_pack3(sums.modulation / weights)};
  return ratio;
}

RK_INLINE void load_head(RkPlanes planes, global const uint4* heads, int x, int y, float* head) {
  rk_load_pack(heads + rk_pack_index(planes, x, y), head);
  rk_load_pack(heads + (planes.plane + rk_pack_index(planes, x, y)), head + RK_PACK_CHANNELS);
}

RK_INLINE float factor_of(float change) { return native_exp(change / sqrt(1.0f + change * change / 9.0f)); }

/// Makes a pixel of the next level from four. On the finest level, the network corrects their modulation
/// first.
kernel void reduce(RkPlanes planes, global const uint4* heads, global RkRatio* ratios, int is_finest,
                   global RkRatio* coarse) {
  const int left = 2 * get_global_id(0), top = 2 * get_global_id(1);
  if (left >= planes.width || top >= planes.height) return;
  Sums sums = {rk_splat3(0.0f), rk_splat3(0.0f)};
  float weights = 0.0f;
  RK_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int x = left + i % 2, y = top + i / 2;
    float head[2 * RK_PACK_CHANNELS];
    load_head(planes, heads, x, y, head);
    global RkRatio* ratio = ratios + (y * planes.width + x);
    if (is_finest)
      ratio->modulation = rk_pack3(rk_float3(ratio->modulation) *
                                   make_float3(factor_of(head[MODULATION]), factor_of(head[MODULATION + 1]),
                                               factor_of(head[MODULATION + 2])));
    const float weight = native_exp(clamp(head[POOLING], -20.0f, 20.0f));
    add(&sums, ratio, weight);
    weights += weight;
  }
  coarse[top / 2 * (planes.width / 2) + left / 2] = mean_of(sums, weights);
}

#define LEVEL \
  RkPlanes planes, global const uint4 *heads, global const RkRatio *ratios, global const RkRatio *parents

/// The weighted mean of a pixel, its neighbours, and the four nearest of the filtered coarser level.
RK_INLINE RkRatio filtered(LEVEL, bool has_parents, int x, int y) {
  float head[2 * RK_PACK_CHANNELS], greatest = 0.0f;
  load_head(planes, heads, x, y, head);
  RK_UNROLL
  for (int i = 0; i < POOLING; ++i)
    if (i < PARENTS || has_parents) greatest = head[i] > greatest ? head[i] : greatest;
  Sums sums = {rk_splat3(0.0f), rk_splat3(0.0f)};
  float weights = native_exp(-greatest);
  add(&sums, ratios + (y * planes.width + x), weights);
  RK_UNROLL
  for (int i = 0; i < POOLING; ++i) {
    if (i >= PARENTS && !has_parents) continue;
    const int tap = i < 4 ? i : i + 1;
    const int tap_x = x + (i < PARENTS ? tap % 3 - 1 : i % 2 * 2 - 1),
              tap_y = y + (i < PARENTS ? tap / 3 - 1 : i / 2 % 2 * 2 - 1);
    float weight = native_exp(head[i] - greatest);
    // Parents start from the weights of bilinear interpolation.
    if (i >= PARENTS) weight *= (tap_x >> 1 == x >> 1 ? 3.0f : 1.0f) * (tap_y >> 1 == y >> 1 ? 3.0f : 1.0f);
    weights += weight;
    if (tap_x < 0 || tap_y < 0 || tap_x >= planes.width || tap_y >= planes.height) continue;
    add(&sums,
        i < PARENTS ? ratios + (tap_y * planes.width + tap_x)
                    : parents + (tap_y / 2 * (planes.width / 2) + tap_x / 2),
        weight);
  }
  return mean_of(sums, weights);
}

kernel void filter_level(LEVEL, int has_parents, global RkRatio* target) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < planes.width && y < planes.height)
    target[y * planes.width + x] = filtered(planes, heads, ratios, parents, has_parents, x, y);
}

RK_INLINE float3 denoised(LEVEL, int x, int y) {
  const RkRatio mean = filtered(planes, heads, ratios, parents, true, x, y);
  return rk_float3(mean.light) * (rk_float3(ratios[y * planes.width + x].modulation) /
                                  fmax(rk_float3(mean.modulation), rk_splat3(1e-12f)));
}

/// Writes the colours, with the film's alpha.
kernel void finish_color(LEVEL, int2 size, global const RkFilmPixel* film, global float4* colors) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;
  const RkFilmPixel pixel = film[y * size.x + x];
  colors[y * size.x + x] = rk_float4(denoised(planes, heads, ratios, parents, x, y), rk_resolve(pixel).w);
}

/// Replaces that alpha. Amid solid cover it stays exactly 1, and the open backdrop stays as the film has it.
kernel void finish_alpha(LEVEL, int2 size, global const RkFilmPixel* film, global const RkGuide* guides,
                         global float4* colors) {
  const int x = get_global_id(0), y = get_global_id(1), index = y * size.x + x;
  if (x >= size.x || y >= size.y) return;
  int opaque = 0, clear = 0;
  for (int dy = -RK_ALPHA_REACH; dy <= RK_ALPHA_REACH; ++dy)
    for (int dx = -RK_ALPHA_REACH; dx <= RK_ALPHA_REACH; ++dx) {
      const RkFilmPixel tap = film[clamp(y + dy, 0, size.y - 1) * size.x + clamp(x + dx, 0, size.x - 1)];
      opaque += tap.sum.w >= tap.samples;
      clear += rk_resolve(tap).w == 0.0f;
    }
  const RkFilmPixel pixel = film[index];
  const RkGuide guide = guides[index];
  if (clear == RK_ALPHA_TAPS && rk_unpack_guide(guide).hits == 0.0f)
    colors[index] = rk_resolve(pixel);
  else if (pixel.sum.w < pixel.samples || opaque < RK_OPAQUE_TAPS_NEEDED(pixel.samples))
    colors[index].w = fmin(denoised(planes, heads, ratios, parents, x, y).y, 1.0f);
}
