#pragma once

#include <integrator/scatter.h>
#include <shading/shaders.h>

// Light transport, one step of one path at a time. It traces nothing itself: entry/path_loop.cl and
// entry/wavefront_*.cl decide when the rays are traced.

#define RK_DIMENSIONS_PER_STEP 4u

RK_INLINE RkPath rk_begin_path(const RkScene* scene, uint number, int2 pixel, RkRandom random) {
  RkPath path = rk_initial_path();
  rk_set_path_ray(&path, rk_camera_ray(scene, pixel, &random));
  path.throughput = rk_splat3(1.0f);
  path.number = number;
  rk_set_solids(&path, (RkSolidList)scene->world.camera_solids[1] << 32 | scene->world.camera_solids[0]);
  return path;
}

/// The film divides the light that gets through by what would with nothing in the way. Returns the shadow
/// ray.
RK_INLINE RkShadow rk_catch_shadow(const RkPath* path, const RkSurface* surface, RkLightSample light,
                                   RkBackdropView view, float irradiance, RkStep* step) {
  const float arriving =
      rk_luminance(light.weight) * fmax(dot(surface->normal, light.direction), 0.0f) / irradiance;
  RkShadow shadow = step->shadow;
  step->clear = view.clear;
  step->unshadowed = shadow.caught = view.clear * arriving;
  shadow.light = view.tint * arriving;
  rk_set_shadow_ray(&shadow, rk_shadow_ray(surface, light));
  rk_split_shadow(&shadow, path, rk_transmitted_split(), RK_GROUP_BACKGROUND);
  return shadow;
}

/// From here on the path looks for caustics, as on a white floor that is exposed to match the backdrop.
RK_INLINE void rk_whiten_catcher(RkPath* path, RkSurface* surface, RkBackdropView view, float irradiance) {
  surface->base_color = rk_splat3(1.0f);
  surface->sheen_color = rk_splat3(0.0f);
  surface->specular = surface->metallic = surface->transmission = surface->diffuse_transmission =
      surface->clearcoat = 0.0f;
  path->throughput = view.whole * (RK_PI / irradiance);
  path->state |= RK_PATH_CAUGHT;
}

/// For a ray that has left the scene, or met the shadow catcher where there is no light to take away.
RK_INLINE void rk_reach_backdrop(RkBackdropView view, RkStep* step) {
  step->clear = view.clear;
  // Glass may show both the shadow catcher and the open backdrop in one pixel.
  step->unshadowed = RK_HAS_GLASS ? -view.clear : 0.0f;
  step->light += view.tint;
  if (RK_GROUP_LAYERS) step->by_group[RK_GROUP_BACKGROUND % RK_GROUP_SLOTS] += view.tint;
}

/// Whether an event at glass would be free, or else count as a bounce.
RK_INLINE bool rk_has_glass_bounces(const RkScene* scene, const RkPath* path) {
  return rk_glass_bounces(path) < scene->world.glass_bounces;
}

/// Gives the step the emitted light that the path's ray finds.
RK_INLINE void rk_find_emission(const RkScene* scene, RkCells cells, const RkPhotons* photons,
                                const RkPath* path, RkHit hit, const RkSurface* surface, RkStep* step) {
  const RkMisContext mis = {path->density,
                            rk_table_of(scene, cells, path->cell),
                            RK_HAS_THIN_DIELECTRICS ? path->travelled : 0.0f,
                            rk_skips_many(path->density),
                            rk_caustic_etendue(path),
                            photons,
                            1.0f - rk_backdrop_share(scene, path->state, rk_path_ray(path)),
                            RK_GROUP_LAYERS ? step->by_group : 0};
  const float3 found =
      path->throughput * rk_emission_along(scene, rk_path_ray(path), hit, surface, mis, path->state == 0u);
  step->light = rk_clamp_indirect(scene, found, rk_path_depth(path));
  const float kept = rk_max3(found) > 0.0f ? rk_max3(step->light) / rk_max3(found) : 0.0f;
  for (int group = 0; group < RK_GROUP_LAYERS; ++group) step->by_group[group] *= path->throughput * kept;
}

RK_INLINE RkStep rk_empty_step(const RkPath* path) {
  RkStep step;
  step.light = rk_splat3(0.0f);
  step.clear = step.unshadowed = 0.0f;
  step.split = rk_split_of_path(path);
  for (int group = 0; group < RK_GROUP_LAYERS; ++group) step.by_group[group] = rk_splat3(0.0f);
  step.shadow = rk_initial_shadow();
  step.photon_shadow = rk_initial_shadow();
  step.shadow.number = step.photon_shadow.number = path->number;
  step.has_shadow = step.has_photon_shadow = step.goes_on = step.visit.has_cell = false;
  step.visit.reflected = 0.0f;
  return step;
}

/// Takes the path from the end of its ray, `hit`, to its next ray.
RK_INLINE RkStep rk_step(const RkScene* scene, RkCells cells, const RkPhotons* photons, RkPath* path,
                         RkHit hit, RkRandom random) {
  RkStep step = rk_empty_step(path);
  const bool first = path->state == 0u, is_caught = RK_HAS_BACKDROP && (path->state & RK_PATH_CAUGHT);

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
  bool is_free = false, is_last = false, catches = false;
  if (!in_medium) {
    if (rk_is_hit(hit)) surface = rk_surface(scene, rk_path_ray(path), hit);
    const bool is_absent = rk_is_hit(hit) && !first && rk_is_absent(path, &surface);
    // An unlit surface shows its colour to the eye, also in mirrors, but lights nothing.
    const bool shows_unlit = rk_is_hit(hit) && !is_absent && (surface.flags & RK_MATERIAL_UNLIT) &&
                             !(path->state & RK_PATH_NON_SPECULAR);
    if (shows_unlit) surface.emission = surface.base_color;
    if (is_absent) surface.emission = rk_splat3(0.0f);
    // The shadow catcher has counted all light that came straight.
    const bool hides_emission =
        (is_caught && !(path->state & RK_PATH_CAUSTIC)) ||
        (RK_HAS_BACKDROP && first && !rk_is_hit(hit) && !scene->world.backdrop.shows_lights);
    if (!hides_emission) rk_find_emission(scene, cells, photons, path, hit, &surface, &step);
    if (!rk_is_hit(hit) && rk_may_see_backdrop(path->state))
      rk_reach_backdrop(rk_view_backdrop(scene, path, RK_FAR), &step);
    if (!rk_is_hit(hit) || shows_unlit || (is_caught && !is_absent && !rk_is_glass(&surface))) return step;

    is_free = (is_absent || rk_is_glass(&surface)) && rk_has_glass_bounces(scene, path);
    is_last = rk_bounces(path) >= scene->world.bounces && !is_free;
    catches = !is_absent && rk_may_see_backdrop(path->state) && (surface.flags & RK_MATERIAL_CATCHER);
    if (is_last && !catches) return step;
    if (is_absent || rk_meets_pane(path, &surface, hit)) {
      if (is_absent || rk_crosses_pane(scene, path, &surface, rk_random(&random)))
        rk_pass_through(path, &surface, distance, !is_absent || surface.slot_kind == RK_SLOT_OUTLINE);
      rk_count_event(path, is_free);
      step.goes_on = rk_max3(path->throughput) > 0.0f;
      return step;
    }
  }

  // Cells know the light that arrives at the front, and nothing of what is blocked.
  const bool has_cell = cells.count > 0u && !in_medium && !catches && !rk_transmits(&surface);
  const uint cell =
      has_cell ? rk_find_cell(cells.nodes, surface.position, surface.geometric_normal) : RK_NONE;
  const RkLightSample light =
      rk_sample_table(scene, rk_table_of(scene, cells, cell), surface.position, &random);
  if (in_medium) {
    rk_scatter_in_medium(scene, photons, path, distance, light, random, &step);
    return step;
  }

  RkShadow caught = step.shadow;
  if (catches) {
    const RkBackdropView view = rk_view_backdrop(scene, path, distance);
    float open = RK_HAS_GLASS ? rk_open_irradiance(scene, surface.position, surface.normal) : 1.0f;
    // That estimate may miss a light which this sample has found.
    if (!(open > 1e-20f)) open = rk_luminance(light.weight) * dot(surface.normal, light.direction);
    if (!(open > 1e-20f)) {
      rk_reach_backdrop(view, &step);
      return step;
    }
    caught = rk_catch_shadow(path, &surface, light, view, open, &step);
    rk_whiten_catcher(path, &surface, view, open);
  }
  if (!catches || (RK_HAS_GLASS && RK_HAS_CAUSTICS && !is_last)) {
    if (RK_HAS_SOLIDS && (path->state & RK_PATH_IN_PANE) && !rk_transmits(&surface))
      rk_leave_pane(scene, path);
    const RkSolidList beyond = rk_meet_solid(scene, path, &surface, hit, random);
    rk_scatter_at_surface(scene, cells, photons, path, &surface, distance, beyond, cell, light, random,
                          &step);
    rk_count_event(path, is_free);
  }
  if (catches) {
    step.shadow = caught;
    step.has_shadow = caught.caught > 0.0f || rk_max3(caught.light) > 0.0f;
  }
  return step;
}
