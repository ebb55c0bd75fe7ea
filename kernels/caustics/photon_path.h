#pragma once

#include <bsdf/bsdf.h>
#include <caustics/emit.h>
#include <caustics/grid.h>
#include <geometry/trace.h>
#include <integrator/boundaries.h>
#include <math/packing.h>
#include <medium/medium.h>
#include <shading/shaders.h>

// A photon follows mirrors and glass, and may land on each rough surface after the first of them.

#define RK_MAX_PHOTON_EVENTS 64
/// Bounds the factor by which shading normals change a photon's flux (Veach 1997, section 5.3).
#define RK_MAX_NORMAL_CORRECTION 16.0f
/// Few paths gather on rough glass or metal, so a photon is kept there less often.
#define RK_CASTER_LANDING_ODDS 0.125f

/// One of the places where a photon has landed, drawn by weight, which stands for all of them.
typedef struct {
  RkPhoton photon;
  RkPhotonCell fine, coarse;
  float weight, total_weight;
  float3 first_turn;
} RkLanding;

RK_INLINE void rk_offer_landing(RkLanding* landing, const RkPath* path, float distance, float3 flux,
                                RkPhotonCell fine, RkPhotonCell coarse, float odds, float u) {
  const float weight = odds * rk_max3(flux);
  if (!(weight > 0.0f && weight < RK_FAR)) return;
  landing->total_weight += weight;
  if (u * landing->total_weight >= weight) return;
  landing->weight = weight;
  landing->fine = fine;
  landing->coarse = coarse;
  landing->photon.position =
      rk_pack3(path->origin + path->direction * (distance - 0.5f * fmin(fine.width, distance)));
  landing->photon.direction = rk_pack_direction(-path->direction);
  landing->photon.color = rk_pack_photon_color(flux);
  landing->photon.flux = rk_max3(flux);
  landing->photon.history = (uint)rk_bounces(path) | (uint)rk_glass_bounces(path) << 8;
}

/// In a very close view, rounding would put photons and paths on the same few points, and so in the same
/// cells.
RK_INLINE float3 rk_dithered_position(const RkSurface* surface, const RkRandom* random) {
  const float3 shift =
      rk_around_z(0.0f, 0.25f * surface->ray_offset * sqrt(rk_random_independent(random, 1u)),
                  rk_random_independent(random, 2u));
  return surface->position + rk_to_world(rk_frame_around(surface->geometric_normal), shift);
}

/// A photon that meets the inside of a solid which it never entered came in through a hole.
RK_INLINE void rk_find_enclosing_solid(const RkScene* scene, RkPath* path, const RkSurface* surface) {
  if (!RK_HAS_SOLIDS || !surface->from_behind || (surface->flags & (RK_MATERIAL_THIN | RK_MATERIAL_OPEN)))
    return;
  const uint solid = scene->materials[surface->material].solid;
  const RkSolidList inside = rk_solids(path);
  if (solid != 0u && surface->slot_kind != RK_SLOT_PANE && rk_without_solid(inside, solid) == inside)
    rk_set_solids(path, rk_with_solid(inside, solid));
}

/// Returns whether the photon goes on. Sets RK_PATH_CAUSTIC unless a shadow ray would have gone the same way.
RK_INLINE bool rk_scatter_photon(RkPath* path, const RkSurface* surface, const RkBsdf* bsdf,
                                 RkBsdfSample sample, RkSolidList beyond) {
  if (sample.density > 0.0f && !rk_is_caster(surface)) return false;
  if (!rk_goes_straight(surface, sample)) {
    const float3 in = path->direction, out = sample.direction;
    const float shaded = dot(in, surface->normal) * dot(out, surface->geometric_normal),
                flat = dot(in, surface->geometric_normal) * dot(out, surface->normal);
    path->throughput *= fmin(fabs(shaded / flat), RK_MAX_NORMAL_CORRECTION);
    path->state |= RK_PATH_CAUSTIC;
  }
  // Refraction concentrates radiance, but not flux.
  const bool refracts = sample.transmitted && !bsdf->base.glass.is_thin;
  path->throughput *= sample.weight * (refracts ? rk_square(bsdf->base.glass.eta) : 1.0f);
  rk_set_path_ray(path, rk_leave(surface, sample.direction, RK_FAR));
  rk_cross_surface(path, surface, sample.transmitted, beyond);
  return true;
}

RK_INLINE RkLanding rk_trace_photon(RkScene* scene, const RkPhotonMap* map, uint layer,
                                    const RkEmission* emission, RkSolidList solids, RkRandom random) {
  RkLanding landing;
  landing.total_weight = 0.0f;
  const float flux = rk_max3(emission->flux);
  if (!(flux > 0.0f)) return landing;
  RkPath path = rk_initial_path();
  rk_set_path_ray(&path, emission->ray);
  path.throughput = emission->flux * (1.0f / flux);
  path.state = RK_PATH_NON_SPECULAR | RK_PATH_DIFFUSED;
  rk_set_solids(&path, solids);
  float travelled = 0.0f;
  for (int event = 0; event < RK_MAX_PHOTON_EVENTS; ++event) {
    const RkHit hit = rk_closest_hit(scene, rk_path_ray(&path));
    if (!rk_is_hit(hit)) break;
    RkSurface surface = rk_surface(scene, rk_path_ray(&path), hit);
    rk_find_enclosing_solid(scene, &path, &surface);
    random.dimension = RK_CAMERA_DIMENSIONS + 1u + 4u * (uint)event;
    const uint solid = rk_top_solid(rk_solids(&path));
    float distance = hit.distance;
    if (RK_HAS_MEDIA && solid != 0u)
      distance =
          rk_sample_distance(rk_load_medium(scene, solid), rk_ray(path.origin, path.direction, distance),
                             rk_random2(&random), &path.throughput);
    travelled += distance;
    const float3 arriving =
        path.throughput *
        (flux * (1.0f - rk_square(fmin(travelled * travelled * emission->inverse_range2, 1.0f))));
    const bool may_land = (path.state & RK_PATH_CAUSTIC) != 0u;
    if (!may_land) landing.first_turn = surface.position;
    const float2 choices = rk_random2(&random);

    if (RK_HAS_MEDIA && distance < hit.distance) {
      // The path that gathers it has this collision in its throughput too.
      const float3 position = path.origin + path.direction * distance;
      const RkMedium medium = rk_load_medium(scene, solid);
      const float3 scattering = rk_float3(medium.albedo) * rk_float3(medium.extinction);
      if (may_land)
        rk_offer_landing(
            &landing, &path, distance,
            arriving / (scattering * (1.0f / rk_max3(rk_float3(medium.extinction))) + rk_splat3(1e-30f)),
            rk_medium_cell(scene, map, layer, position, solid),
            rk_medium_cell(scene, map, RK_COARSE_LAYER, position, solid), 1.0f, choices.x);
      break;
    }
    const bool is_absent = rk_is_absent(&path, &surface);
    if (is_absent || rk_meets_pane(&path, &surface, hit)) {
      if (is_absent || rk_crosses_pane(scene, &path, &surface, choices.y))
        rk_pass_through(&path, &surface, distance, true);
    } else {
      const RkSolidList beyond = rk_meet_solid(scene, &path, &surface, hit, random);
      const RkBsdf bsdf = rk_bsdf(scene, &surface, rk_path_ray(&path));
      if (may_land && bsdf.is_rough) {
        const float3 place = rk_dithered_position(&surface, &random);
        rk_offer_landing(&landing, &path, distance, arriving, rk_surface_cell(map, layer, &surface, place),
                         rk_surface_cell(map, RK_COARSE_LAYER, &surface, place),
                         rk_is_caster(&surface) ? RK_CASTER_LANDING_ODDS : 1.0f, choices.x);
      }
      const RkBsdfSample sample = rk_sample_bsdf_with(scene, &bsdf, rk_random2(&random), choices.y);
      if (!rk_scatter_photon(&path, &surface, &bsdf, sample, beyond)) break;
    }
    rk_count_event(&path, is_absent || rk_is_glass(&surface));
    const float survival = fmin(4.0f * rk_max3(path.throughput), 1.0f);
    if (!(rk_random_independent(&random, 0u) < survival) ||
        rk_bounces(&path) + max(rk_glass_bounces(&path) - scene->world.glass_bounces, 0) >
            scene->world.bounces)
      break;
    path.throughput *= 1.0f / survival;
  }
  return landing;
}
