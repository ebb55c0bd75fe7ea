#pragma once

#include <light/sample.h>
#include <shared/light_tables.h>

// The environment is a latitude-longitude map; a plain colour is a map of one texel. A light table picks one
// of its bins. A bin is a square of tiles with a CDF of its own, and a tile is sampled evenly.

RK_INLINE float3 rk_sky_at(const RkScene* scene, float2 uv) {
  const int width = scene->world.sky_width;
  if (width * scene->world.sky_height == 1) return rk_xyz(scene->sky[0]) * rk_float3(scene->world.sky_scale);
  const RkTaps x = rk_taps(uv.x, width, 0u, false),
               y = rk_taps(uv.y, scene->world.sky_height, RK_WRAP_CLAMP, false);
  global const float4 *upper = scene->sky + y.first * width, *lower = scene->sky + y.second * width;
  const float4 blend = mix(mix(upper[x.first], upper[x.second], x.weight),
                           mix(lower[x.first], lower[x.second], x.weight), y.weight);
  return rk_xyz(blend) * rk_float3(scene->world.sky_scale);
}

/// The angle of (x, y) in turns, from -0.5 to 0.5, to within 1e-7. The library's is several times slower.
RK_INLINE float rk_turns_of(float y, float x) {
  const float t = fmin(fabs(x), fabs(y)) / fmax(fmax(fabs(x), fabs(y)), 1e-30f), s = t * t;
  float turns =
      t *
      (0.159154246f +
       s * (-0.0530240622f +
            s * (0.0315077154f +
                 s * (-0.0210018666f + s * (0.0125730966f + s * (-0.00526876184f + s * 0.00105966554f))))));
  if (fabs(y) > fabs(x)) turns = 0.25f - turns;
  if (x < 0.0f) turns = 0.5f - turns;
  return y < 0.0f ? -turns : turns;
}

RK_INLINE float2 rk_sky_uv(const RkScene* scene, float3 direction) {
  const float level = sqrt(direction.x * direction.x + direction.z * direction.z);
  const float across = rk_turns_of(direction.z, direction.x) + 0.5f + scene->world.sky_turn;
  return make_float2(across - floor(across), 2.0f * rk_turns_of(level, direction.y));
}

RK_INLINE uint rk_spread_bits(uint x) {
  x = (x | x << 4) & 0x0f0fu;
  x = (x | x << 2) & 0x3333u;
  return (x | x << 1) & 0x5555u;
}

RK_INLINE uint rk_gather_bits(uint x) {
  x &= 0x5555u;
  x = (x | x >> 1) & 0x3333u;
  x = (x | x >> 2) & 0x0f0fu;
  return (x | x >> 4) & 0xffu;
}

RK_INLINE int rk_sky_bin(int x, int y) {
  return (int)(rk_spread_bits((uint)x) | rk_spread_bits((uint)y) << 1);
}

RK_INLINE int2 rk_sky_bin_place(int bin) {
  return make_int2((int)rk_gather_bits((uint)bin), (int)rk_gather_bits((uint)bin >> 1));
}

RK_INLINE global const float* rk_sky_bin_cdf(const RkScene* scene, int bin) {
  return scene->sky_cdfs + bin * (scene->world.sky_side * scene->world.sky_side + 1);
}

/// The squared sine of half the polar angle at the top of a row. It is even in area, and exact at the zenith.
RK_INLINE float rk_sky_drop(int row, int rows) {
  return rk_square(rk_acute_sine((float)row * (0.5f * RK_PI / (float)rows)));
}

/// That of one tile, where the sky has so many rows of them.
RK_INLINE float rk_sky_solid_angle(int row, int rows) {
  const float step = 0.5f * RK_PI / (float)rows;
  return 4.0f * step * rk_acute_sine((float)(2 * min(row, rows - 1 - row) + 1) * step) * rk_acute_sine(step);
}

typedef struct {
  int bin;
  float density;  ///< In solid angle, once the bin has been picked.
} RkSkyPlace;

RK_INLINE RkSkyPlace rk_sky_place(const RkScene* scene, float2 uv) {
  const int side = scene->world.sky_side, columns = side * RK_SKY_BINS_ACROSS, rows = side * RK_SKY_BINS_DOWN;
  const int x = clamp((int)(uv.x * (float)columns), 0, columns - 1),
            y = clamp((int)(uv.y * (float)rows), 0, rows - 1);
  RkSkyPlace place;
  place.bin = rk_sky_bin(x / side, y / side);
  global const float* cdf = rk_sky_bin_cdf(scene, place.bin) + (y % side * side + x % side);
  place.density = (cdf[1] - cdf[0]) / rk_sky_solid_angle(y, rows);
  return place;
}

/// One bin alone, as if it had been the only choice.
RK_INLINE RkLightSample rk_sample_sky(const RkScene* scene, int bin, float2 u, float spare) {
  const int side = scene->world.sky_side, rows = side * RK_SKY_BINS_DOWN;
  global const float* cdf = rk_sky_bin_cdf(scene, bin);
  float across = u.y;
  const int tile = rk_sample_cdf(cdf, side * side, &across, spare);
  const int2 place = rk_sky_bin_place(bin);
  const int row = place.y * side + tile / side, column = place.x * side + tile % side;

  const float solid_angle = rk_sky_solid_angle(row, rows);
  const float drop = rk_sky_drop(row, rows) + u.x * solid_angle * ((float)rows / (2.0f * RK_PI));
  const float y = 1.0f - 2.0f * drop, level = 2.0f * rk_safe_sqrt(drop * (1.0f - drop));
  const float turns = ((float)column + across) / (float)(2 * rows);
  const float2 circle = rk_on_circle(turns - scene->world.sky_turn - floor(turns - scene->world.sky_turn));
  RkLightSample sample = rk_no_light();
  sample.direction = make_float3(level * circle.x, y, level * circle.y);
  sample.distance = RK_FAR;
  sample.density = (cdf[tile + 1] - cdf[tile]) / solid_angle;
  sample.weight =
      rk_sky_at(scene, make_float2(turns, 2.0f * rk_turns_of(level, y))) * (1.0f / sample.density);
  return sample;
}
