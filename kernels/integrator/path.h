#pragma once

#include <integrator/scatter.h>

// Light transport, one step of one path at a time. It traces nothing itself: entry/path_loop.cl and
// entry/wavefront_*.cl decide when the rays are traced.

#define RK_DIMENSIONS_PER_STEP 4u

/// The alpha of a path's light where its camera ray hit the shadow catcher. Then red sums the light that
/// arrives there, and green what would arrive with nothing in the way.
#define RK_CAUGHT -1.0f

RK_INLINE RkPath rk_begin_path(const RkScene* scene, uint number, int2 pixel, RkRandom random) {
  RkPath path = rk_initial_path();
  rk_set_path_ray(&path, rk_camera_ray(scene, pixel, &random));
  path.throughput = rk_splat3(1.0f);
  path.number = number;
  rk_set_solids(&path, (RkSolidList)scene->world.camera_solids[1] << 32 | scene->world.camera_solids[0]);
  return path;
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

/// The emitted light that the path's ray finds.
RK_INLINE float3 rk_found_emission(const RkScene* scene, RkCells cells, const RkPhotons* photons,
                                   const RkPath* path, RkHit hit, const RkSurface* surface) {
  const RkMisContext mis = {path->density,
                            rk_table_of(scene, cells, path->cell),
                            RK_HAS_THIN_DIELECTRICS ? path->travelled : 0.0f,
                            rk_skips_many(path->density),
                            rk_caustic_etendue(path),
                            photons};
  const float3 emission = rk_emission_along(scene, rk_path_ray(path), hit, surface, mis, path->state == 0u);
  return rk_clamp_indirect(scene, path->throughput * emission, rk_path_depth(path));
}

/// Takes the path from the end of its ray, `hit`, to its next ray.
RK_INLINE RkStep rk_step(const RkScene* scene, RkCells cells, const RkPhotons* photons, RkPath* path,
                         RkHit hit, RkRandom random) {
  RkStep step;
  step.light = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  step.shadow = rk_initial_shadow();
  step.photon_shadow = rk_initial_shadow();
  step.shadow.number = step.photon_shadow.number = path->number;
  step.has_shadow = step.has_photon_shadow = step.goes_on = step.visit.has_cell = false;
  step.visit.reflected = 0.0f;
  const bool first = path->state == 0u, transparent = first && scene->world.transparent;
  if (transparent && !rk_is_hit(hit)) return step;

  random.dimension =
      RK_CAMERA_DIMENSIONS + 1u + RK_DIMENSIONS_PER_STEP * (rk_path_depth(path) + path->scatters);

  // A ray that leaves the scene was in an open mesh, which holds no medium.
  float distance = hit.distance;
  if (RK_HAS_MEDIA && rk_solids(path) != 0 && rk_is_hit(hit)) {
    RkRandom for_distance = random;
    distance = rk_sample_distance(rk_load_medium(scene, rk_top_solid(rk_solids(path))),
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
    step.light =
        rk_float4(rk_found_emission(scene, cells, photons, path, hit, &surface), first ? 1.0f : 0.0f);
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
    rk_scatter_in_medium(scene, photons, path, distance, light, random, &step);
  } else {
    if (RK_HAS_SOLIDS && (path->state & RK_PATH_IN_PANE) && !rk_transmits(&surface))
      rk_leave_pane(scene, path);
    const RkSolidList beyond = rk_meet_solid(scene, path, &surface, hit, random);
    rk_scatter_at_surface(scene, cells, photons, path, &surface, distance, beyond, cell, light, random,
                          &step);
    rk_count_event(path, is_free);
  }
  return step;
}
