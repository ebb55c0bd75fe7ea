#include <caustics/enclosing_solids.h>
#include <caustics/photon_path.h>
#include <integrator/padded_grid.h>

/// The RkSolidList of each of the first lights.
typedef struct {
  global const ulong* lists;
  uint count;
} LightSolids;

RK_INLINE RkSolidList starting_solids(RkScene* scene, LightSolids known, const RkEmission* emission) {
  if (!RK_HAS_SOLIDS || emission->light == RK_NONE || !(rk_max3(emission->flux) > 0.0f)) return 0;
  const RkSolidList solids = emission->light < known.count ? known.lists[emission->light] : RK_SOLIDS_VARY;
  return solids == RK_SOLIDS_VARY ? rk_solids_around(scene, emission->ray.origin) : solids;
}

RK_KERNEL_BODY void follow_photon(RkScene* scene, const RkPhotons* photons, global const float* table,
                                  LightSolids known, uint index) {
  RkRandom random = rk_random_start(photons->map.seed, RK_NONE - 1u, index);
  const RkEmission emission = rk_emit_photon(scene, photons, table, index, random);
  const uint layer = rk_layer_of_photon(&photons->map, index);
  RkLanding landing = rk_trace_photon(scene, &photons->map, layer, &emission,
                                      starting_solids(scene, known, &emission), random);
  if (landing.total_weight <= 0.0f) return;
  landing.photon.flux *= landing.total_weight / landing.weight;
  landing.photon.density = emission.density;
  landing.photon.history |= (uint)emission.target << 16 | (uint)emission.entry << 21;
  photons->list[index] = landing.photon;
  if (photons->map.cell_mask == 0u) {
    photons->list[photons->map.side * photons->map.side + index].position = rk_pack3(landing.first_turn);
    return;
  }
  for (uint grid = 0; grid < 2u; ++grid)
    rk_add_to_reservoir(rk_claim_cell(photons, grid == 0u ? landing.fine : landing.coarse),
                        index ^ photons->map.index_mask, landing.photon.flux / photons->map.flux_unit,
                        rk_hash(rk_hash(2u * index + grid) + photons->map.seed));
}

/// A pilot map has no cells. It lists its photons, and then, as photons too, the points where they first
/// turned.
kernel void trace_photons(RK_SCENE, RK_PHOTONS, global const float* photon_table,
                          global const ulong* light_solids, uint lights, uint first, uint count) {
  RkScene scene = RK_OPEN_SCENE;
  const RkPhotons photons = RK_OPEN_PHOTONS;
  const uint id = rk_padded_id(count);
  const LightSolids known = {light_solids, lights};
  if (id < count) follow_photon(&scene, &photons, photon_table, known, first + id);
}

kernel void find_light_solids(RK_SCENE, global ulong* light_solids, uint lights) {
  RkScene scene = RK_OPEN_SCENE;
  const uint id = rk_padded_id(lights);
  if (!RK_HAS_SOLIDS || id >= lights) return;
  const RkLight light = scene.lights[id];
  light_solids[id] = rk_solids_around_light(&scene, light);
}

/// Buffer::clear would clear all that was ever reserved.
kernel void clear_cells(global uint4* cells, uint count) {
  if (get_global_id(0) < count) cells[get_global_id(0)] = make_uint4(0u, 0u, 0u, 0u);
}
