#pragma once

#include <light/environment.h>
#include <light/light.h>
#include <light/tree.h>

// Choosing among all lights by a table of probabilities (shared/light_tables.h).

RK_INLINE int rk_first_sky_entry(const RkScene* scene) { return (int)scene->world.light_groups + 1; }

RK_INLINE bool rk_sky_is_lit(const RkScene* scene) { return scene->world.light_table_size > RK_SKY_BINS; }

RK_INLINE float rk_entry_probability(global const float* table, int entry) {
  return table[entry + 1] - table[entry];
}

/// The layer that the light of this entry of a table goes to.
RK_INLINE uint rk_group_layer(const RkScene* scene, int entry) {
  if (!RK_GROUP_LAYERS || entry >= (int)scene->world.light_groups) return RK_GROUP_ENVIRONMENT;
  return scene->lights[rk_group_root(scene, entry).first_light].layer;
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
    float along = u.x, probability;
    const RkLight light = scene->lights[rk_pick_light(scene, entry, from, true, &along, spare, &probability)];
    sample = rk_sample_one_light(scene, light, from, make_float2(along, u.y));
    sample.weight *= 1.0f / probability;
    sample.density *= probability;
    sample.is_one_of_many = (light.flags & RK_LIGHT_ONE_OF_MANY) != 0u;
  }
  sample.entry = entry;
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
  return rk_sample_table(scene, scene->light_table, from, random);
}

/// The probability that the table leads to the light of that index.
RK_INLINE float rk_light_probability(const RkScene* scene, global const float* table, uint index,
                                     float3 from) {
  const int group = (int)scene->lights[index].group;
  return rk_entry_probability(table, group) * rk_pick_probability(scene, group, index, from);
}

/// The density with which the table gives the ray that found this emissive surface, whose light is `index`.
RK_INLINE float rk_emitter_density(const RkScene* scene, global const float* table, uint index,
                                   const RkSurface* surface, RkRay ray, float distance) {
  const RkLight light = scene->lights[index];
  return rk_light_probability(scene, table, index, ray.origin) *
         rk_triangle_light_density(light.as.triangle, surface, ray, distance);
}

/// The density with which the table gives that place of the environment.
RK_INLINE float rk_sky_density(const RkScene* scene, global const float* table, RkSkyPlace place) {
  return rk_entry_probability(table, rk_first_sky_entry(scene) + place.bin) * place.density;
}
