#pragma once

#include <caustics/aim.h>
#include <caustics/grid.h>
#include <integrator/path_state.h>

// A path reads one photon of its cell, which stands for all that landed there (after Hachisuka and Jensen
// 2010). That keeps a gather to two loads, and lets one shadow ray check that no wall is between them.

/// Flatter light would be divided by almost nothing.
#define RK_MIN_PHOTON_COSINE 0.01f

typedef struct {
  float3 position;
  float3 direction;   ///< Towards where it came from.
  float3 irradiance;  ///< Black if there is none.
  float density;      ///< As RkPhoton::density.
  int entry;          ///< Of the light table.
  bool met_only_glass;
} RkGathered;

/// `bounces` and `glass_events` are the path's, with the one that gathers.
RK_INLINE RkGathered rk_gather(const RkScene* scene, const RkPhotons* photons, RkPhotonCell cell, int bounces,
                               int glass_events) {
  RkGathered gathered = {rk_splat3(0.0f), make_float3(0.0f, 1.0f, 0.0f), rk_splat3(0.0f), 0.0f, 0, false};
  const RkReservoir reservoir = rk_read_cell(photons, cell);
  if (reservoir.tag == 0u) return gathered;
  const RkPhoton photon = photons->list[rk_reservoir_winner(reservoir) ^ photons->map.index_mask];
  if (bounces + rk_photon_bounces(photon) +
          max(glass_events + rk_photon_glass_events(photon) - scene->world.glass_bounces, 0) >
      scene->world.bounces)
    return gathered;
  gathered.position = rk_float3(photon.position);
  gathered.direction = rk_unpack_direction(photon.direction);
  gathered.irradiance = rk_photon_color(photon) *
                        (rk_reservoir_sum(reservoir) * photons->map.flux_unit / (cell.area * cell.share));
  gathered.density = photon.density;
  gathered.entry = (int)(photon.history >> 21);
  gathered.met_only_glass = rk_photon_bounces(photon) == 0;
  return gathered;
}

RK_INLINE RkRay rk_ray_to_photon(float3 origin, RkGathered gathered) {
  const float3 offset = gathered.position - origin;
  const float distance = fmax(rk_length(offset), 1e-30f);
  return rk_ray(origin, offset * (1.0f / distance), distance);
}
