#pragma once

#include <light/sampler.h>

// Light samples that can be stored, and evaluated again from elsewhere. One is a light and the random numbers
// that sample it, so moving it to another point needs no Jacobian.

/// It has 16 bytes under both APIs, and all zeros is no light.
typedef struct {
  uint light;  ///< One more than its index. The environment's bins, and then its plain colour, follow the
               ///< lights.
  float u, v;
  float probability;  ///< With which its light was chosen.
} RkLightPoint;

/// The light table leaves out an environment of one colour, since rays find that best. Here it has this
/// share.
RK_INLINE float rk_plain_sky_share(const RkScene* scene) {
  if (!rk_sky_is_lit(scene) || scene->light_table[rk_first_sky_entry(scene)] < 1.0f) return 0.0f;
  return scene->world.light_groups > 0u ? 0.5f : 1.0f;
}

/// Without `by_distance`, the choice follows strength alone.
RK_INLINE RkLightPoint rk_pick_light_point(const RkScene* scene, float3 from, bool by_distance,
                                           RkRandom* random) {
  const float2 u = rk_random2(random);
  const float plain = rk_plain_sky_share(scene);
  RkLightPoint point = {scene->world.light_count + RK_SKY_BINS + 1u, u.x, u.y, plain};
  if (u.x < plain) {
    point.u = rk_remap(u.x, 0.0f, plain);
    return point;
  }
  float along = rk_remap(u.x, plain, 1.0f - plain), within = 1.0f;
  const int entry = rk_pick_entry(scene, scene->light_table, &along, rk_random_independent(random, 0u));
  point.light = 0u;
  if (entry >= rk_first_sky_entry(scene))
    point.light = scene->world.light_count + 1u + (uint)(entry - rk_first_sky_entry(scene));
  else if (entry < (int)scene->world.light_groups)
    point.light = 1u + rk_pick_light(scene, entry, from, by_distance, &along,
                                     rk_random_independent(random, 1u), &within);
  point.u = along;
  point.probability = (1.0f - plain) * rk_entry_probability(scene->light_table, entry) * within;
  return point;
}

/// Picks among all lights, emissive triangles and the environment, and prefers those near `from`.
RK_INLINE RkLightPoint rk_choose_light_point(const RkScene* scene, float3 from, RkRandom* random) {
  return rk_pick_light_point(scene, from, true, random);
}

/// Resampling calls it in many places, and each inlined copy would add a quarter of a second of compiling.
RK_NOINLINE RkLightSample rk_sample_light_at(const RkScene* scene, uint index, float2 u, float3 from) {
  const uint bin = index - scene->world.light_count;
  RkLightSample sample = rk_no_light();
  if (index < scene->world.light_count) {
    const RkLight light = scene->lights[index];
    sample = rk_sample_one_light(scene, light, from, u);
  } else if (bin < RK_SKY_BINS && rk_sky_is_lit(scene)) {
    sample = rk_sample_sky(scene, (int)bin, u, rk_unit_float(rk_hash(as_uint(u.x))));
  } else if (bin == RK_SKY_BINS && rk_plain_sky_share(scene) > 0.0f) {
    sample.direction = rk_sample_cone(make_float3(0.0f, 1.0f, 0.0f), 2.0f, u);
    sample.density = 0.25f / RK_PI;
    sample.weight = rk_sky_at(scene, rk_sky_uv(scene, sample.direction)) * (4.0f * RK_PI);
  }
  return sample;
}

/// The sample as seen from any position, as if its light had been the only choice. Any bytes are safe.
RK_INLINE RkLightSample rk_light_from(const RkScene* scene, RkLightPoint point, float3 from) {
  const float2 u = make_float2(fmin(fmax(point.u, 0.0f), RK_ONE_MINUS_EPSILON),
                               fmin(fmax(point.v, 0.0f), RK_ONE_MINUS_EPSILON));
  return rk_sample_light_at(scene, point.light - 1u, u, from);
}
