#pragma once

#include <bsdf/bsdf.h>
#include <caustics/gather.h>
#include <integrator/backdrop.h>
#include <integrator/boundaries.h>
#include <integrator/cells.h>
#include <integrator/layers.h>
#include <integrator/roulette.h>
#include <light/emission.h>
#include <medium/medium.h>

// What a path does where it scatters: it samples a light, gathers photons, and chooses its next direction.

/// What training learns from. Other kernels do not read it, so it costs them nothing.
typedef struct {
  float3 position, normal, shading_normal;
  float3 origin;    ///< Of rays that leave its front.
  float reflected;  ///< The luminance of the throughput times the reflectance; 0 unless the surface gathers.
  float survival;   ///< The probability with which the path went on; 0 if the roulette ended it.
  float bsdf_density;
  bool has_cell;
} RkVisit;

typedef struct {
  float3 light;  ///< Found at this step.
  /// As in RkSample, where the path has reached the backdrop. No later step has any.
  float clear, unshadowed;
  // For a film with layers.
  RkSplit split;
  float3 by_group[RK_GROUP_SLOTS];
  RkShadow shadow, photon_shadow;
  bool has_shadow, has_photon_shadow, goes_on;
  RkVisit visit;
} RkStep;

/// The part of the step's own light that goes to one layer.
RK_INLINE float3 rk_step_light_in_layer(const RkStep* step, int layer) {
  return layer < RK_COMPONENT_LAYERS ? rk_light_in_layer(step->light, step->split, layer)
                                     : step->by_group[layer - RK_COMPONENT_LAYERS];
}

/// For light from `direction`, which the BSDF scatters by `value`.
RK_INLINE RkSplit rk_split_at_surface(const RkScene* scene, const RkBsdf* bsdf, float3 direction,
                                      float3 value) {
  const float3 wi = rk_to_local(bsdf->frame, direction);
  return rk_split(wi.z < 0.0f, rk_diffuse_of_base(&bsdf->base, scene->albedos, wi), value);
}

RK_INLINE float3 rk_clamp_indirect(const RkScene* scene, float3 light, int depth) {
  const float limit = scene->world.clamp, peak = rk_max3(light);
  return limit > 0.0f && depth > 1 && peak > limit ? light * (limit / peak) : light;
}

/// `solid` is the one that the shadow ray starts in.
RK_INLINE float3 rk_sampled_light(const RkScene* scene, const RkPath* path, float3 position,
                                  RkLightSample light, RkScattering scattering, uint solid) {
  float3 found =
      path->throughput * scattering.value * light.weight * rk_light_sample_weight(light, scattering.density);
  if (RK_HAS_MEDIA && solid != 0u && light.distance < RK_FAR)
    found *= rk_medium_transmittance(rk_load_medium(scene, solid),
                                     rk_ray(position, light.direction, fmax(light.distance, 0.0f)));
  return rk_clamp_indirect(scene, found, rk_path_depth(path) + 1);
}

/// `scattering` is for the photon's direction, and `cosine` is between that and the cell's surface.
RK_INLINE float3 rk_gathered_light(const RkScene* scene, const RkPath* path, RkGathered gathered, float area,
                                   RkScattering scattering, float cosine) {
  const float share =
      1.0f - rk_share_of_path(gathered.density, area * cosine / fmax(scattering.density, 1e-20f));
  return rk_clamp_indirect(scene,
                           path->throughput * scattering.value * gathered.irradiance * (share / cosine), 2);
}

RK_INLINE void rk_scatter_in_medium(const RkScene* scene, const RkPhotons* photons, RkPath* path,
                                    float distance, RkLightSample light, RkRandom random, RkStep* step) {
  const uint solid = rk_top_solid(rk_solids(path));
  const float g = scene->solids[solid].medium.anisotropy;
  const float3 position = path->origin + path->direction * distance;
  const float to_light = rk_phase(g, dot(path->direction, light.direction));
  step->shadow.light =
      rk_sampled_light(scene, path, position, light, rk_scattering(rk_splat3(to_light), to_light), solid);
  step->has_shadow = rk_max3(step->shadow.light) > 0.0f;
  rk_set_shadow_ray(&step->shadow, rk_ray_to_light(position, position, light));
  rk_split_path(path, rk_transmitted_split());
  rk_split_shadow(&step->shadow, path, rk_transmitted_split(), rk_group_layer(scene, light.entry));
  step->visit.position = position;
  step->visit.reflected = rk_luminance(path->throughput);

  float area = RK_HAS_CAUSTICS && photons->map.drops_caustics ? 1.0f : 0.0f;
  if (rk_has_photons(photons)) {
    const RkPhotonCell cell = rk_medium_cell(
        scene, &photons->map, rk_layer_of_path(&photons->map, (path->state & RK_PATH_DIFFUSED) != 0u, random),
        position, solid);
    const RkGathered gathered = rk_gather(scene, photons, cell, rk_bounces(path), rk_glass_bounces(path));
    const float phase = rk_phase(g, dot(path->direction, gathered.direction));
    area = cell.area;
    step->photon_shadow.light =
        rk_gathered_light(scene, path, gathered, area, rk_scattering(rk_splat3(phase), phase), 1.0f);
    step->has_photon_shadow = rk_max3(step->photon_shadow.light) > 0.0f;
    rk_set_shadow_ray(&step->photon_shadow, rk_ray_to_photon(position, gathered));
    rk_split_shadow(&step->photon_shadow, path, rk_transmitted_split(),
                    rk_group_layer(scene, gathered.entry));
  }

  const float3 direction = rk_sample_phase(g, path->direction, rk_random2(&random));
  rk_set_sampling(path, rk_phase(g, dot(path->direction, direction)), RK_NONE);
  rk_begin_caustic(path, area / path->density);
  rk_set_path_ray(path, rk_ray(position, direction, RK_FAR));
  path->state |= RK_PATH_NON_SPECULAR | RK_PATH_DIFFUSED | RK_PATH_LOST_BACKDROP;
  step->goes_on = ++path->scatters < RK_MAX_SCATTERS &&
                  rk_survives(path, rk_survival_by_throughput(path->throughput), rk_random(&random));
}

/// Returns the area of the surface's cell. `worth` is as for rk_shadow_survives.
RK_INLINE float rk_gather_at_surface(const RkScene* scene, const RkPhotons* photons, const RkPath* path,
                                     const RkSurface* surface, const RkBsdf* bsdf, float worth,
                                     RkRandom random, RkStep* step) {
  const RkPhotonCell cell = rk_surface_cell(
      &photons->map, rk_layer_of_path(&photons->map, (path->state & RK_PATH_DIFFUSED) != 0u, random), surface,
      surface->position);
  const int at_glass = rk_is_glass(surface) ? 1 : 0;
  const RkGathered gathered =
      rk_gather(scene, photons, cell, rk_bounces(path) + 1 - at_glass, rk_glass_bounces(path) + at_glass);
  const float cosine = dot(gathered.direction, surface->geometric_normal);
  const bool counts = !(RK_HAS_BACKDROP && (path->state & RK_PATH_CAUGHT)) || gathered.met_only_glass;
  if (counts && rk_max3(gathered.irradiance) > 0.0f && (cosine > 0.0f || rk_transmits(surface))) {
    const RkScattering scattering = rk_evaluate_bsdf(scene, bsdf, gathered.direction);
    step->photon_shadow.light = rk_gathered_light(scene, path, gathered, cell.area, scattering,
                                                  fmax(fabs(cosine), RK_MIN_PHOTON_COSINE));
    rk_split_shadow(&step->photon_shadow, path,
                    rk_split_at_surface(scene, bsdf, gathered.direction, scattering.value),
                    rk_group_layer(scene, gathered.entry));
    step->has_photon_shadow =
        rk_shadow_survives(&step->photon_shadow.light, worth, rk_random_independent(&random, 1u));
    const float3 origin =
        surface->position +
        surface->geometric_normal * (cosine > 0.0f ? surface->ray_offset : -surface->ray_offset);
    rk_set_shadow_ray(&step->photon_shadow, rk_ray_to_photon(origin, gathered));
  }
  return cell.area;
}

/// How much of the BSDF is broad enough for a guide to stand in for it.
RK_INLINE float rk_guidable_share(const RkSurface* surface, const RkBsdf* bsdf) {
  return fmax(bsdf->cosine_probability, rk_saturate(3.0f * surface->roughness - 0.5f));
}

/// The direction's density is still the BSDF's alone, and its weight is as if that had chosen it.
RK_INLINE RkBsdfSample rk_sample_guided(const RkScene* scene, const RkBsdf* bsdf,
                                        global const RkPathGuide* guide, float3 position, float guidable,
                                        float share, float2 u, float u_choice) {
  const RkBsdfSample sample =
      u.x < share
          ? rk_rough_sample(
                rk_to_local(bsdf->frame, rk_sample_guide(guide, position, make_float2(u.x / guidable, u.y))),
                false)
          : rk_sample_lobes(bsdf, make_float2(rk_remap(u.x, share, 1.0f - share), u.y), u_choice);
  return rk_complete_sample(scene, bsdf, sample);
}

/// Gives the path its next ray, which was chosen with that `density` at the end of one of that `distance`.
RK_INLINE void rk_follow_sample(RkPath* path, const RkSurface* surface, RkBsdfSample sample, float density,
                                float distance, uint cell, RkSolidList beyond) {
  if (rk_goes_straight(surface, sample)) {
    path->travelled += distance;
  } else {
    rk_set_sampling(path, density, cell);
    if (RK_HAS_CAUSTICS) path->state |= RK_PATH_CAUSTIC;
  }
  rk_set_path_ray(path, rk_leave(surface, sample.direction, RK_FAR));
  if (sample.density > 0.0f)
    path->state |= RK_PATH_NON_SPECULAR | (rk_keeps_view(surface) ? 0u : RK_PATH_DIFFUSED);
  path->state |= rk_backdrop_flags(surface, sample.transmitted);
  rk_cross_surface(path, surface, sample.transmitted, beyond);
}

/// `beyond` has the solids on the surface's far side.
RK_INLINE void rk_scatter_at_surface(const RkScene* scene, RkCells cells, const RkPhotons* photons,
                                     RkPath* path, const RkSurface* surface, float distance,
                                     RkSolidList beyond, uint cell, RkLightSample light, RkRandom random,
                                     RkStep* step) {
  const RkBsdf bsdf = rk_bsdf(scene, surface, rk_path_ray(path));
  const bool is_receiver = bsdf.is_rough && !rk_is_caster(surface),
             is_guided = is_receiver && cell != RK_NONE;
  // Rough glass or metal that the eye sees must gather too, or it would show no light from behind glass.
  const bool gathers = is_receiver || (bsdf.is_rough && !(path->state & RK_PATH_NON_SPECULAR));
  global const RkPathGuide* guide = cells.guides + (is_guided ? cell : 0u);
  const float reflected =
      rk_luminance(path->throughput * (surface->base_color + rk_splat3(0.04f * surface->specular)));
  if (is_guided && path->importance == 0.0f)
    path->importance = 1.0f / (reflected * guide->brightness + guide->dark_level);
  const float shadow_worth = is_guided ? path->importance * guide->shadow_worth : 0.0f;
  const float2 u = rk_random2(&random), choices = rk_random2(&random);

  // Where caustics are dropped, any area marks the path as one that could be a caustic.
  float area = RK_HAS_CAUSTICS && photons->map.drops_caustics && is_receiver ? 1.0f : 0.0f;
  if (gathers && rk_has_photons(photons))
    area = rk_gather_at_surface(scene, photons, path, surface, &bsdf, shadow_worth, random, step);

  const float guidable = is_guided ? rk_guidable_share(surface, &bsdf) : 0.0f;
  const float share = is_guided ? guidable * rk_guide_share(guide) : 0.0f;
  const RkBsdfSample sample =
      rk_sample_guided(scene, &bsdf, guide, surface->position, guidable, share, u, choices.x);
  const float2 guided =
      share > 0.0f
          ? rk_guide_densities(guide, surface->position, sample.direction, light.direction) * guidable
          : make_float2(0.0f, 0.0f);

  if (rk_max3(light.weight) > 0.0f && bsdf.is_rough) {
    RkScattering scattering = rk_evaluate_bsdf(scene, &bsdf, light.direction);
    const bool is_beyond = dot(light.direction, surface->normal) < 0.0f;
    rk_split_shadow(&step->shadow, path, rk_split_at_surface(scene, &bsdf, light.direction, scattering.value),
                    rk_group_layer(scene, light.entry));
    scattering.density = scattering.density * (1.0f - share) + guided.y;
    if (RK_HAS_BACKDROP && light.distance >= RK_FAR)
      scattering.value *= 1.0f - rk_backdrop_share(scene, path->state | rk_backdrop_flags(surface, is_beyond),
                                                   rk_ray(surface->position, light.direction, RK_FAR));
    if (RK_HAS_CAUSTICS && !gathers)
      scattering.value *= rk_share_of_caustic(photons, path->etendue, light.entry,
                                              rk_ray(surface->position, light.direction, RK_FAR),
                                              light.distance, rk_sampled_radiance(light));
    const uint solid = rk_top_solid(is_beyond ? beyond : rk_solids(path));
    step->shadow.light = rk_sampled_light(scene, path, surface->position, light, scattering, solid);
    step->has_shadow =
        rk_shadow_survives(&step->shadow.light, shadow_worth, rk_random_independent(&random, 0u));
    rk_set_shadow_ray(&step->shadow, rk_shadow_ray(surface, light));
  }

  const bool is_rough = sample.density > 0.0f;
  const float density = is_rough ? sample.density * (1.0f - share) + guided.x : 0.0f;
  path->throughput *= sample.weight * (is_rough ? sample.density / density : 1.0f / (1.0f - share));
  rk_split_path(path, rk_split_at_surface(scene, &bsdf, sample.direction, sample.weight * sample.density));
  rk_follow_sample(path, surface, sample, density, distance, cell, beyond);
  if (is_rough && gathers)
    rk_begin_caustic(
        path, area * fmax(fabs(dot(sample.direction, surface->geometric_normal)), RK_MIN_PHOTON_COSINE) /
                  sample.density);
  const float survival = rk_survival_at_surface(path, is_guided && is_rough ? guide : 0, reflected, sample);
  step->goes_on = rk_max3(path->throughput) > 0.0f && rk_survives(path, survival, choices.y);

  const RkVisit visit = {surface->position,
                         surface->geometric_normal,
                         surface->normal,
                         surface->position + surface->geometric_normal * surface->ray_offset,
                         gathers ? reflected : 0.0f,
                         choices.y < survival ? survival : 0.0f,
                         sample.density,
                         is_receiver && !rk_transmits(surface)};
  step->visit = visit;
}
