#pragma once

#include <bsdf/bsdf.h>
#include <integrator/boundaries.h>
#include <integrator/cells.h>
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
  rk_set_solids(&path, (RkSolidList)scene->world.camera_solids[1] << 32 | scene->world.camera_solids[0]);
  return path;
}

RK_INLINE float3 rk_clamp_indirect(const RkScene* scene, float3 light, int depth) {
  const float limit = scene->world.clamp, peak = rk_max3(light);
  return limit > 0.0f && depth > 1 && peak > limit ? light * (limit / peak) : light;
}

RK_INLINE void rk_add_direct_light(const RkScene* scene, const RkPath* path, float3 position,
                                   RkLightSample light, RkScattering scattering, uint solid, RkStep* step) {
  float3 found = path->throughput * scattering.value * light.weight;
  if (light.density > 0.0f) found *= rk_mis_weight(light.density, scattering.density);
  if (RK_HAS_MEDIA && solid != 0u && light.distance < RK_FAR)
    found *= rk_transmittance(scene->solids[solid].medium,
                              rk_ray(position, light.direction, fmax(light.distance, 0.0f)));
  step->shadow.light = rk_clamp_indirect(scene, found, rk_path_depth(path) + 1);
  step->has_shadow = rk_max3(found) > 0.0f;
}

/// Russian roulette. The root keeps more paths than the throughput itself would, for fewer fireflies.
RK_INLINE bool rk_survives_roulette(RkPath* path, float u) {
  const float probability = fmin(sqrt(rk_max3(path->throughput)), 1.0f);
  path->throughput *= 1.0f / probability;
  return u < probability;
}

RK_INLINE void rk_scatter_in_medium(const RkScene* scene, RkPath* path, float distance, RkLightSample light,
                                    RkRandom random, RkStep* step) {
  const uint solid = rk_top_solid(rk_solids(path));
  const float g = scene->solids[solid].medium.anisotropy;
  const float3 position = path->origin + path->direction * distance;
  RkScattering scattering;
  scattering.density = rk_phase(g, dot(path->direction, light.direction));
  scattering.value = rk_splat3(scattering.density);
  rk_add_direct_light(scene, path, position, light, scattering, solid, step);
  rk_set_shadow_ray(&step->shadow, rk_ray_to_light(position, position, light));

  const float3 direction = rk_sample_phase(g, path->direction, rk_random2(&random));
  rk_set_sampling(path, rk_phase(g, dot(path->direction, direction)), RK_NONE);
  rk_set_path_ray(path, rk_ray(position, direction, RK_FAR));
  path->state |= RK_PATH_NON_SPECULAR | RK_PATH_DIFFUSED;
  step->goes_on = ++path->scatters < RK_MAX_SCATTERS && rk_survives_roulette(path, rk_random(&random));
}

RK_INLINE void rk_catch_shadow(const RkSurface* surface, RkLightSample light, RkStep* step) {
  const float arriving = rk_luminance(light.weight) * fmax(dot(surface->normal, light.direction), 0.0f);
  step->light = make_float4(0.0f, arriving, 0.0f, RK_CAUGHT);
  step->shadow.light = make_float3(arriving, 0.0f, 0.0f);
  rk_set_shadow_ray(&step->shadow, rk_shadow_ray(surface, light));
  step->has_shadow = arriving > 0.0f;
}

/// Whether an event at glass would be free, or else count as a bounce.
RK_INLINE bool rk_has_glass_bounces(const RkScene* scene, const RkPath* path) {
  return rk_glass_bounces(path) < scene->world.glass_bounces;
}

RK_INLINE void rk_count_event(RkPath* path, bool is_free) {
  path->state += is_free ? 1u << RK_PATH_GLASS_SHIFT : 1u;
}

/// `beyond` has the solids on the surface's far side.
RK_INLINE void rk_scatter_at_surface(const RkScene* scene, RkPath* path, const RkSurface* surface,
                                     float distance, RkSolidList beyond, uint cell, RkLightSample light,
                                     RkRandom random, RkStep* step) {
  const RkBsdf bsdf = rk_bsdf(scene, surface, rk_path_ray(path));
  if (rk_max3(light.weight) > 0.0f && bsdf.is_rough) {
    const uint solid = rk_top_solid(dot(light.direction, surface->normal) < 0.0f ? beyond : rk_solids(path));
    rk_add_direct_light(scene, path, surface->position, light,
                        rk_evaluate_bsdf(scene, &bsdf, light.direction), solid, step);
    rk_set_shadow_ray(&step->shadow, rk_shadow_ray(surface, light));
  }

  const float2 u = rk_random2(&random), choices = rk_random2(&random);
  const RkBsdfSample sample = rk_sample_bsdf_with(scene, &bsdf, u, choices.x);
  path->throughput *= sample.weight;
  if (RK_HAS_THIN_DIELECTRICS && sample.transmitted && sample.density == 0.0f)
    rk_go_straight(path, distance, (surface->flags & RK_MATERIAL_THIN_DIELECTRIC) != 0u);
  else
    rk_set_sampling(path, sample.density, cell);
  rk_set_path_ray(path, rk_leave(surface, sample.direction, RK_FAR));
  if (sample.density > 0.0f)
    path->state |= RK_PATH_NON_SPECULAR | (rk_keeps_view(surface) ? 0u : RK_PATH_DIFFUSED);
  if (RK_HAS_SOLIDS && sample.transmitted) {
    rk_set_solids(path, beyond);
    const bool enters_pane = surface->slot_kind == RK_SLOT_PANE && !surface->from_behind;
    path->state = (path->state & ~RK_PATH_IN_PANE) | (enters_pane ? RK_PATH_IN_PANE : 0u);
  }
  step->goes_on = rk_max3(path->throughput) > 0.0f;
  // Radiance is lower inside glass only until it leaves again, so roulette spares those steps. Nor does it
  // count the glass that the eye looks through.
  const int depth = path->state & RK_PATH_DIFFUSED ? rk_path_depth(path) : rk_bounces(path);
  if (step->goes_on && depth >= RK_FIRST_ROULETTE && !sample.transmitted)
    step->goes_on = rk_survives_roulette(path, choices.y);
}

/// The emitted light that the path's ray finds.
RK_INLINE float3 rk_gather_emission(const RkScene* scene, RkCells cells, const RkPath* path, RkHit hit,
                                    const RkSurface* surface) {
  const RkMisContext mis = {path->density, rk_table_of(scene, cells, path->cell),
                            RK_HAS_THIN_DIELECTRICS ? path->travelled : 0.0f};
  const float3 emission = rk_emission_along(scene, rk_path_ray(path), hit, surface, mis, path->state == 0u);
  return rk_clamp_indirect(scene, path->throughput * emission, rk_path_depth(path));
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

  random.dimension =
      RK_CAMERA_DIMENSIONS + 1u + RK_DIMENSIONS_PER_STEP * (rk_path_depth(path) + path->scatters);

  // A ray that leaves the scene was in an open mesh, which holds no medium.
  float distance = hit.distance;
  if (RK_HAS_MEDIA && rk_solids(path) != 0 && rk_is_hit(hit)) {
    RkRandom for_distance = random;
    distance = rk_sample_distance(scene->solids[rk_top_solid(rk_solids(path))].medium,
                                  rk_ray(path->origin, path->direction, hit.distance),
                                  rk_random2(&for_distance), &path->throughput);
  }
  ++random.dimension;
  const bool in_medium = RK_HAS_MEDIA && distance < hit.distance;

  RkSurface surface;
  surface.position = path->origin + path->direction * distance;
  bool is_free = false;
  if (!in_medium) {
    if (rk_is_hit(hit)) surface = rk_surface(scene, rk_path_ray(path), hit);
    const bool is_absent = rk_is_hit(hit) && !first && rk_is_absent(path, &surface);
    // An unlit surface shows its colour to the eye, also in mirrors, but lights nothing.
    const bool shows_unlit = rk_is_hit(hit) && !is_absent && (surface.flags & RK_MATERIAL_UNLIT) &&
                             !(path->state & RK_PATH_NON_SPECULAR);
    if (shows_unlit) surface.emission = surface.base_color;
    if (is_absent) surface.emission = rk_splat3(0.0f);
    step.light = rk_float4(rk_gather_emission(scene, cells, path, hit, &surface), first ? 1.0f : 0.0f);
    if (!rk_is_hit(hit) || shows_unlit) return step;

    is_free = (is_absent || rk_is_glass(&surface)) && rk_has_glass_bounces(scene, path);
    const bool is_last = rk_bounces(path) >= scene->world.bounces && !is_free;
    if (is_last && !(transparent && (surface.flags & RK_MATERIAL_CATCHER))) return step;
    if (is_absent || rk_meets_pane(path, &surface, hit)) {
      if (is_absent || rk_crosses_pane(scene, path, &surface, rk_random(&random)))
        rk_pass_through(path, &surface, distance, !is_absent || surface.slot_kind == RK_SLOT_OUTLINE);
      rk_count_event(path, is_free);
      step.goes_on = rk_max3(path->throughput) > 0.0f;
      return step;
    }
  }
  const bool catches = transparent && !in_medium && (surface.flags & RK_MATERIAL_CATCHER);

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
    if (RK_HAS_SOLIDS && (path->state & RK_PATH_IN_PANE) && !rk_transmits(&surface))
      rk_leave_pane(scene, path);
    const RkSolidList beyond = rk_meet_solid(scene, path, &surface, hit, random);
    rk_scatter_at_surface(scene, path, &surface, distance, beyond, cell, light, random, &step);
    rk_count_event(path, is_free);
  }
  return step;
}
