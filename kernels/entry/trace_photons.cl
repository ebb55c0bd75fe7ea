#include <caustics/photon_path.h>
#include <integrator/padded_grid.h>

RK_KERNEL_BODY void follow_photon(RkScene* scene, const RkPhotons* photons, global const float* table,
                                  uint index) {
  RkRandom random = rk_random_start(photons->map.seed, RK_NONE - 1u, index);
  const RkEmission emission = rk_emit_photon(scene, photons, table, index, random);
  const uint layer = rk_layer_of_photon(&photons->map, index);
  RkLanding landing = rk_trace_photon(scene, &photons->map, layer, &emission, random);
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
kernel void trace_photons(RK_SCENE, RK_PHOTONS, global const float* photon_table, uint first, uint count) {
  RkScene scene = RK_OPEN_SCENE;
  const RkPhotons photons = RK_OPEN_PHOTONS;
  const uint id = rk_padded_id(count);
  if (id < count) follow_photon(&scene, &photons, photon_table, first + id);
}

kernel void clear_cells(global uint4* cells, uint count) {
  if (get_global_id(0) < count) cells[get_global_id(0)] = make_uint4(0u, 0u, 0u, 0u);
}
