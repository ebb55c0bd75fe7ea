#pragma once

#include <geometry/scene.h>
#include <math/reservoir.h>
#include <shared/photon_data.h>

#define RK_PHOTONS                                                                                   \
  RkPhotonMap photon_map, global const RkPhotonSource *RK_RESTRICT photon_sources,                   \
      global const float4 *RK_RESTRICT photon_targets, global RkReservoir *RK_RESTRICT photon_cells, \
      global RkPhoton *RK_RESTRICT photon_list
#define RK_OPEN_PHOTONS \
  { photon_map, photon_sources, photon_targets, photon_cells, photon_list }

typedef struct {
  RkPhotonMap map;
  global const RkPhotonSource* sources;
  global const float4* targets;  ///< Centre and radius.
  global RkReservoir* cells;     ///< A hash table, whose tags are the cells' checksums.
  global RkPhoton* list;
} RkPhotons;

RK_INLINE bool rk_has_photons(const RkPhotons* photons) { return RK_HAS_CAUSTICS && photons->map.side != 0u; }

RK_INLINE uint rk_pack_photon_color(float3 flux) {
  const float3 c = flux * (1023.0f / rk_max3(flux)) + rk_splat3(0.5f);
  return (uint)c.x | (uint)c.y << 10 | (uint)c.z << 20;
}

RK_INLINE float3 rk_photon_color(RkPhoton photon) {
  return make_float3((float)(photon.color & 1023u), (float)(photon.color >> 10 & 1023u),
                     (float)(photon.color >> 20)) *
         (1.0f / 1023.0f);
}

RK_INLINE int rk_photon_bounces(RkPhoton photon) { return (int)(photon.history & 0xffu); }
RK_INLINE int rk_photon_glass_events(RkPhoton photon) { return (int)(photon.history >> 8 & 0xffu); }
