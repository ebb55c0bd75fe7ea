#pragma once

#include <math/sampling.h>
#include <shading/texture.h>

// The environment is a latitude-longitude map; a plain colour is a map of one texel. It is sampled by row,
// then by column, and evenly in solid angle within the texel.

/// xyz: radiance. w: the density with which rk_sample_sky gives this direction.
RK_INLINE float4 rk_sky_at(const RkScene* scene, float2 uv) {
  const int width = scene->world.map_width;
  const RkTaps x = rk_taps(uv.x, width, 0u, false),
               y = rk_taps(uv.y, scene->world.map_height, RK_WRAP_CLAMP, false);
  global const float4 *upper = scene->sky + y.first * width, *lower = scene->sky + y.second * width;
  const float4 a = upper[x.first], b = upper[x.second], c = lower[x.first], d = lower[x.second];
  const float4 blend = mix(mix(a, b, x.weight), mix(c, d, x.weight), y.weight);
  const float density = y.weight < 0.5f ? (x.weight < 0.5f ? a.w : b.w) : (x.weight < 0.5f ? c.w : d.w);
  return rk_float4(rk_xyz(blend) * rk_xyz(scene->world.environment), density);
}

RK_INLINE float4 rk_sky_towards(const RkScene* scene, float3 direction) {
  if (scene->world.map_width * scene->world.map_height == 1)
    return rk_float4(rk_xyz(scene->sky[0]) * rk_xyz(scene->world.environment), 0.25f / RK_PI);
  const float level = sqrt(direction.x * direction.x + direction.z * direction.z);
  return rk_sky_at(
      scene, make_float2(atan2(direction.z, direction.x) / (2.0f * RK_PI) + 0.5f + scene->world.map_turn,
                         atan2(level, direction.y) / RK_PI));
}

/// Returns what rk_sky_towards does for the chosen `direction`.
RK_INLINE float4 rk_sample_sky(const RkScene* scene, float2 u, float spare, float3* direction) {
  const int width = scene->world.map_width, height = scene->world.map_height;
  float down = u.x, across = u.y;
  const int row = rk_pick(scene->sky_sums, height, &down, spare);
  const float shifted = spare * 4096.0f;
  const int column =
      rk_pick(scene->sky_sums + (height + 1) + row * (width + 1), width, &across, shifted - floor(shifted));

  // The squared sine of half the polar angle is uniform in area, and exact near the zenith.
  const float quarter_turn = 0.5f * RK_PI / (float)height;
  const float drop =
      mix(rk_square(sin((float)row * quarter_turn)), rk_square(sin((float)(row + 1) * quarter_turn)), down);
  const float y = 1.0f - 2.0f * drop, level = 2.0f * rk_root(drop * (1.0f - drop));
  const float turns = ((float)column + across) / (float)width;
  const float2 circle = rk_on_circle(turns - scene->world.map_turn - floor(turns - scene->world.map_turn));
  *direction = make_float3(level * circle.x, y, level * circle.y);
  const float4 sky = rk_sky_at(scene, make_float2(turns, atan2(level, y) / RK_PI));
  return rk_float4(rk_xyz(sky), scene->sky[row * width + column].w);
}
