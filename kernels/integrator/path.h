#pragma once

#include <bsdf/bsdf.h>
#include <bsdf/dispersion.h>
#include <integrator/camera_rays.h>
#include <integrator/cells.h>
#include <integrator/path_state.h>
#include <light/emission.h>
#include <medium/medium.h>

// Light transport, one step of one path at a time. It traces nothing itself: entry/path_loop.cl and
// entry/wavefront_*.cl decide when the rays are traced.

#define RK_FIRST_ROULETTE 2  // Starting earlier gives more samples, but no less error in equal time.
#define RK_DIMENSIONS_PER_STEP 4u

/// The alpha of a path's light where its camera ray hit the shadow catcher. Then red sums the light that
/// arrives there, and green what would arrive with nothing in the way.
#define RK_CAUGHT -1.0f

typedef struct {
  float4 light;  ///< Found at this step, as RGBA. Only the first step has an alpha.
  RkShadow shadow;
  bool has_shadow, goes_on;
} RkStep;

RK_INLINE RkPath rk_begin_path(const RkScene* scene, uint number, int2 pixel, RkRandom random) {
  RkPath path = rk_initial_path();
  rk_set_path_ray(&path, rk_camera_ray(scene, pixel, &random));
  path.throughput = rk_splat3(1.0f);
  path.number = number;
  return path;
}

RK_INLINE float3 rk_clamp_indirect(const RkScene* scene, float3 light, int bounces) {
  const float limit = scene->world.clamp, peak = rk_max3(light);
  return limit > 0.0f && bounces > 1 && peak > limit ? light * (limit / peak) : light;
}

RK_INLINE void rk_add_direct_light(const RkScene* scene, const RkPath* path, float3 position,
                                   RkLightSample light, RkScattering scattering, uint medium, int bounces,
                                   RkStep* step) {
  float3 found = path->throughput * scattering.value * light.weight;
  if (light.density > 0.0f) found *= rk_mis_weight(light.density, scattering.density);
  if (RK_HAS_MEDIA && medium != RK_NONE && light.distance < RK_FAR)
    found *= rk_transmittance(scene->materials[medium].medium,
                              rk_ray(position, light.direction, fmax(light.distance, 0.0f)));
  step->shadow.light = rk_clamp_indirect(scene, found, bounces + 1);
  step->has_shadow = rk_max3(found) > 0.0f;
  step->shadow.passes_thin_dielectrics = rk_passes_thin_dielectrics(light);
}

/// Russian roulette. The root keeps more paths than the throughput itself would, for fewer fireflies.
RK_INLINE bool rk_survives_roulette(RkPath* path, float u) {
  const float probability = fmin(sqrt(rk_max3(path->throughput)), 1.0f);
  path->throughput *= 1.0f / probability;
  return u < probability;
}

RK_INLINE void rk_scatter_in_medium(const RkScene* scene, RkPath* path, float distance, RkLightSample light,
                                    RkRandom random, RkStep* step) {
  const float g = scene->materials[path->medium].medium.anisotropy;
  const float3 position = path->origin + path->direction * distance;
  RkScattering scattering;
  scattering.density = rk_phase(g, dot(path->direction, light.direction));
  scattering.value = rk_splat3(scattering.density);
  rk_add_direct_light(scene, path, position, light, scattering, path->medium, rk_bounces(path), step);
  rk_set_shadow_ray(&step->shadow, rk_ray_to_light(position, position, light));

  const float3 direction = rk_sample_phase(g, path->direction, rk_random2(&random));
  path->density = rk_phase(g, dot(path->direction, direction));
  rk_set_path_ray(path, rk_ray(position, direction, RK_FAR));
  path->cell = RK_NONE;
  path->state = ((path->state & ~RK_PATH_THROUGH_THIN_DIELECTRIC) + (1u << RK_PATH_SCATTER_SHIFT)) |
                RK_PATH_NON_SPECULAR;
  step->goes_on = rk_scatters(path) < RK_MAX_SCATTERS && rk_survives_roulette(path, rk_random(&random));
}

RK_INLINE void rk_catch_shadow(const RkSurface* surface, RkLightSample light, RkStep* step) {
  const float arriving = rk_luminance(light.weight) * fmax(dot(surface->normal, light.direction), 0.0f);
  step->light = make_float4(0.0f, arriving, 0.0f, RK_CAUGHT);
  step->shadow.light = make_float3(arriving, 0.0f, 0.0f);
  rk_set_shadow_ray(&step->shadow, rk_shadow_ray(surface, light));
  step->has_shadow = arriving > 0.0f;
  step->shadow.passes_thin_dielectrics = 1u;
}

/// The first dispersive surface narrows the path to one wavelength, which later ones find again.
RK_INLINE void rk_disperse(const RkScene* scene, RkPath* path, RkSurface* surface, RkRandom random) {
  const float dispersion = scene->materials[surface->material].dispersion;
  if (dispersion <= 0.0f) return;
  random.dimension = RK_CAMERA_DIMENSIONS;
  const float wavelength = rk_random(&random);
  surface->ior = rk_dispersed_ior(surface->ior, dispersion, wavelength);
  if (!(path->state & RK_PATH_DISPERSED)) path->throughput *= rk_wavelength_color(wavelength);
  path->state |= RK_PATH_DISPERSED;
}

/// The medium on the far side of a surface.
RK_INLINE uint rk_medium_beyond(const RkPath* path, const RkSurface* surface) {
  if (!RK_HAS_MEDIA || (surface->flags & RK_MATERIAL_THIN)) return path->medium;
  return !surface->from_behind && (surface->flags & RK_MATERIAL_MEDIUM) ? surface->material : RK_NONE;
}

RK_INLINE void rk_scatter_at_surface(const RkScene* scene, RkPath* path, const RkSurface* surface, uint cell,
                                     RkLightSample light, RkRandom random, RkStep* step) {
  const int bounces = rk_bounces(path);
  const RkBsdf bsdf = rk_bsdf(scene, surface, rk_path_ray(path));
  if (rk_max3(light.weight) > 0.0f && bsdf.is_rough) {
    const uint medium =
        dot(light.direction, surface->normal) < 0.0f ? rk_medium_beyond(path, surface) : path->medium;
    rk_add_direct_light(scene, path, surface->position, light,
                        rk_evaluate_bsdf(scene, &bsdf, light.direction), medium, bounces, step);
    rk_set_shadow_ray(&step->shadow, rk_shadow_ray(surface, light));
  }

  const float2 u = rk_random2(&random), choices = rk_random2(&random);
  const RkBsdfSample sample = rk_sample_bsdf_with(scene, &bsdf, u, choices.x);
  path->throughput *= sample.weight;
  if (RK_HAS_THIN_DIELECTRICS && sample.transmitted && (surface->flags & RK_MATERIAL_THIN_DIELECTRIC)) {
    path->state |= RK_PATH_THROUGH_THIN_DIELECTRIC;
  } else {
    path->state &= ~RK_PATH_THROUGH_THIN_DIELECTRIC;
    path->density = sample.density;
    path->cell = cell;
  }
  rk_set_path_ray(path, rk_leave(surface, sample.direction, RK_FAR));
  path->state = (path->state + 1u) | (sample.density > 0.0f ? RK_PATH_NON_SPECULAR : 0u);
  if (sample.transmitted) path->medium = rk_medium_beyond(path, surface);
  step->goes_on = rk_max3(path->throughput) > 0.0f;
  // Radiance is lower inside glass only until it leaves again, so roulette spares those steps.
  if (step->goes_on && bounces >= RK_FIRST_ROULETTE && !sample.transmitted)
    step->goes_on = rk_survives_roulette(path, choices.y);
}

/// Takes the path from the end of its ray, `hit`, to its next ray.
RK_INLINE RkStep rk_step(const RkScene* scene, RkCells cells, RkPath* path, RkHit hit, RkRandom random) {
  RkStep step;
  step.light = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  step.shadow = rk_initial_shadow();
  step.shadow.number = path->number;
  step.has_shadow = step.goes_on = false;
  const bool first = path->state == 0u, transparent = first && scene->world.transparent;
  if (transparent && !rk_is_hit(hit)) return step;

  const int bounces = rk_bounces(path);
  random.dimension = RK_CAMERA_DIMENSIONS + 1u + RK_DIMENSIONS_PER_STEP * (bounces + rk_scatters(path));

  // A ray that leaves the scene was in an open mesh, which holds no medium.
  float distance = hit.distance;
  if (RK_HAS_MEDIA && path->medium != RK_NONE && rk_is_hit(hit)) {
    RkRandom for_distance = random;
    distance = rk_sample_distance(scene->materials[path->medium].medium,
                                  rk_ray(path->origin, path->direction, hit.distance),
                                  rk_random2(&for_distance), &path->throughput);
  }
  ++random.dimension;
  const bool in_medium = RK_HAS_MEDIA && distance < hit.distance;

  RkSurface surface;
  surface.position = path->origin + path->direction * distance;
  if (!in_medium) {
    if (rk_is_hit(hit)) surface = rk_surface(scene, rk_path_ray(path), hit);
    // An unlit surface shows its colour to the eye, also in mirrors, but lights nothing.
    const bool shows_unlit =
        rk_is_hit(hit) && (surface.flags & RK_MATERIAL_UNLIT) && !(path->state & RK_PATH_NON_SPECULAR);
    if (shows_unlit) surface.emission = surface.base_color;
    const RkMisContext mis = {
        path->density, rk_table_of(scene, cells, path->cell),
        RK_HAS_THIN_DIELECTRICS && (path->state & RK_PATH_THROUGH_THIN_DIELECTRIC) != 0u};
    const float3 emission = rk_emission_along(scene, rk_path_ray(path), hit, &surface, mis, first);
    step.light =
        rk_float4(rk_clamp_indirect(scene, path->throughput * emission, bounces), first ? 1.0f : 0.0f);
    if (!rk_is_hit(hit) || shows_unlit) return step;
  }
  const bool catches = transparent && (surface.flags & RK_MATERIAL_CATCHER);
  if (bounces >= scene->world.bounces && !catches && !in_medium) return step;

  // Cells know the light that arrives at the front, and nothing of what is blocked.
  const bool has_cell = cells.count > 0u && !in_medium && !catches && !rk_transmits(&surface);
  const uint cell =
      has_cell ? rk_find_cell(cells.nodes, surface.position, surface.geometric_normal) : RK_NONE;
  const RkLightSample light =
      rk_sample_table(scene, rk_table_of(scene, cells, cell), surface.position, &random);
  if (catches) {
    rk_catch_shadow(&surface, light, &step);
  } else if (in_medium) {
    rk_scatter_in_medium(scene, path, distance, light, random, &step);
  } else {
    if (RK_HAS_MEDIA) rk_disperse(scene, path, &surface, random);
    rk_scatter_at_surface(scene, path, &surface, cell, light, random, &step);
  }
  return step;
}
