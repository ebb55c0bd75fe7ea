#pragma once

#include <light/environment.h>
#include <light/light.h>
#include <math/random.h>

// Choosing among all lights by a table of probabilities (shared/light_tables.h).

RK_INLINE int rk_first_sky_entry(const RkScene* scene) { return (int)scene->world.light_groups + 1; }

RK_INLINE float rk_entry_probability(global const float* table, int entry) {
  return table[entry + 1] - table[entry];
}

/// `u` is made fit for use again.
RK_INLINE int rk_pick_entry(const RkScene* scene, global const float* table, float* u, float spare) {
  const int first_sky = rk_first_sky_entry(scene);
  const bool sky = *u >= table[first_sky];
  const int first = sky ? first_sky : 0;
  return first + rk_sample_cdf(table + first, sky ? RK_SKY_BINS : first_sky, u, spare);
}

/// One entry of a table alone, as if it had been the only choice.
RK_INLINE RkLightSample rk_sample_entry(const RkScene* scene, int entry, float3 from, float2 u, float spare) {
  RkLightSample sample = rk_no_light();
  if (entry >= rk_first_sky_entry(scene)) {
    sample = rk_sample_sky(scene, entry - rk_first_sky_entry(scene), u, spare);
  } else if (entry < (int)scene->world.light_groups) {
    const uint first = scene->light_links[entry], count = scene->light_links[entry + 1] - first;
    global const float* cdf = scene->light_cdfs + (scene->world.light_table_size + first + (uint)entry);
    float along = u.x;
    const RkLight light = scene->lights[first + (count > 1u ? rk_sample_cdf(cdf, count, &along, spare) : 0)];
    sample = rk_sample_one_light(scene, light, from, make_float2(along, u.y));
    sample.weight *= 1.0f / light.probability;
    sample.density *= light.probability;
  }
  return sample;
}

RK_INLINE RkLightSample rk_sample_table(const RkScene* scene, global const float* table, float3 from,
                                        RkRandom* random) {
  const float2 u = rk_random2(random);
  float first = u.x;
  const int entry = rk_pick_entry(scene, table, &first, rk_random_independent(random, 0u));
  RkLightSample sample =
      rk_sample_entry(scene, entry, from, make_float2(first, u.y), rk_random_independent(random, 1u));
  sample.weight *= 1.0f / rk_entry_probability(table, entry);
  sample.density *= rk_entry_probability(table, entry);
  return sample;
}

/// Picks one of all lights, emissive triangles and the environment, and a direction towards it.
RK_INLINE RkLightSample rk_sample_light(const RkScene* scene, float3 from, RkRandom* random) {
  return rk_sample_table(scene, scene->light_cdfs, from, random);
}

/// The probability that the table leads to this light.
RK_INLINE float rk_light_probability(global const float* table, RkLight light) {
  return rk_entry_probability(table, light.group) * light.probability;
}

/// The density with which the table gives the ray that found this emissive surface.
RK_INLINE float rk_emitter_density(const RkScene* scene, global const float* table, const RkSurface* surface,
                                   RkRay ray, float distance) {
  const uint index = rk_light_of_surface(scene, surface);
  if (index == RK_NONE) return 0.0f;
  const RkLight light = scene->lights[index];
  return rk_light_probability(table, light) *
         rk_triangle_light_density(light.as.triangle, surface, ray, distance);
}

/// The density with which the table gives that direction of the environment.
RK_INLINE float rk_sky_density(const RkScene* scene, global const float* table, float2 uv) {
  if (table[rk_first_sky_entry(scene)] >= 1.0f) return 0.0f;
  const RkSkyPlace place = rk_sky_place(scene, uv);
  return rk_entry_probability(table, rk_first_sky_entry(scene) + place.bin) * place.density;
}
