#pragma once

#include <math/random.h>
#include <light/environment.h>
#include <shading/light_shapes.h>

// Choosing among all lights by a table of probabilities (shared/light_tables.h), and weighing what rays meet.

RK_INLINE int rk_first_sky_entry(const RkScene* scene) { return (int)scene->world.light_groups + 1; }

RK_INLINE float rk_entry_probability(global const float* table, int entry) { return table[entry + 1] - table[entry]; }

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
    const float4 sky = rk_sample_sky(scene, entry - rk_first_sky_entry(scene), u, spare, &sample.direction);
    sample.density = sky.w;
    sample.weight = rk_xyz(sky) * (1.0f / sky.w);
  } else if (entry < (int)scene->world.light_groups) {
    const uint first = scene->light_links[entry], count = scene->light_links[entry + 1] - first;
    global const float* cdf = scene->light_cdfs + (scene->world.light_table_size + first + (uint)entry);
    float along = u.x;
    const RkLight light = scene->lights[first + (count > 1u ? rk_sample_cdf(cdf, count, &along, spare) : 0)];
    sample = rk_sample_one_light(scene, light, from, make_float2(along, u.y));
    sample.weight *= 1.0f / light.color.w;
    sample.density *= light.color.w;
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

/// To weigh a nearby light with a size, a path would have to remember how far it had come before the glass.
RK_INLINE bool rk_passes_thin_dielectrics(RkLightSample light) {
  return light.distance >= RK_FAR || light.density == 0.0f;
}

/// The light sampling that took place where a ray began, which could have found what the ray meets.
typedef struct {
  float density;  ///< The ray's own; 0 where no light was sampled.
  global const float* table;
  bool through_thin_dielectric;  ///< Then only suns and the environment could have been found.
} RkMisContext;

RK_INLINE RkMisContext rk_mis_context(const RkScene* scene, float density) {
  RkMisContext mis;
  mis.density = density;
  mis.table = scene->light_cdfs;
  mis.through_thin_dielectric = false;
  return mis;
}

/// The density with which the table gives the ray that found this emissive surface.
RK_INLINE float rk_emitter_density(const RkScene* scene, global const float* table, const RkSurface* surface,
                                   RkRay ray, float distance) {
  global const RkObject* object = scene->objects + surface->object;
  if (object->first_emitter == RK_NONE) return 0.0f;
  const uint emitter = object->first_emitter + (surface->primitive - object->first_triangle);
  const uint index = scene->light_links[scene->world.light_groups + 1u + emitter];
  if (index == RK_NONE) return 0.0f;
  global const RkLight* light = scene->lights + index;
  const float cosine = fmax(fabs(dot(surface->geometric_normal, ray.direction)), 1e-6f);
  return rk_entry_probability(table, light->group) * light->color.w * distance * distance / (cosine * light->place.w);
}

/// The density with which the table gives that direction of the environment.
RK_INLINE float rk_sky_density(const RkScene* scene, global const float* table, float2 uv) {
  if (table[rk_first_sky_entry(scene)] >= 1.0f) return 0.0f;
  const RkSkyPlace place = rk_sky_place(scene, uv);
  return rk_entry_probability(table, rk_first_sky_entry(scene) + place.bin) * place.density;
}

RK_INLINE float rk_emission_weight(RkMisContext mis, float light_density, bool distant) {
  return mis.density > 0.0f && (distant || !mis.through_thin_dielectric)
             ? rk_mis_weight(mis.density, light_density)
             : 1.0f;
}

/// All the light that arrives along a ray: from the surface that it hits, or else the environment, and
/// from lights on the way. The camera does not see the spheres of point lights.
RK_INLINE float3 rk_emission_along(const RkScene* scene, RkRay ray, RkHit hit, const RkSurface* surface,
                                RkMisContext mis, bool from_camera) {
  float3 sum = rk_splat3(0.0f);
  if (!rk_is_hit(hit)) {
    const float2 uv = rk_sky_uv(scene, ray.direction);
    sum = rk_sky_at(scene, uv);
    if (mis.density > 0.0f) sum *= rk_emission_weight(mis, rk_sky_density(scene, mis.table, uv), true);
  } else if (rk_max3(surface->emission) > 0.0f) {
    sum = surface->emission *
          rk_emission_weight(mis, rk_emitter_density(scene, mis.table, surface, ray, hit.distance), false);
  }
  ray.reach = rk_is_hit(hit) ? hit.distance : RK_FAR;
  for (uint i = 0; i < scene->world.intersectable_lights; ++i) {
    const RkLight light = scene->lights[i];
    if (from_camera && light.kind == RK_LIGHT_POINT) continue;
    const float4 met = rk_intersect_light(light, ray);
    if (met.w > 0.0f)
      sum +=
          rk_xyz(met) * rk_emission_weight(mis, met.w * light.color.w * rk_entry_probability(mis.table, light.group),
                                      light.kind == RK_LIGHT_SUN);
  }
  return sum;
}
