#pragma once

#include <caustics/photons.h>
#include <shading/surface.h>

// Photons are summed in cells that are a few pixels wide. Space is an octree of blocks, which grow with their
// distance from a centre. A block is cut into columns along the axis that a surface faces most, or into
// cubes in a medium. Every map has another offset and scale, so the cells' edges average out.

typedef struct {
  uint hash, checksum;
  float width;
  float area;   ///< Of the surface within it. In a medium, its volume times the extinction.
  float share;  ///< Of the map's photons that its layer gets.
} RkPhotonCell;

/// A layer is the coarse grid, or one sample's share of the fine grid. If samples shared a fine cell, a pixel
/// would see few photons' colours and directions.
#define RK_COARSE_LAYER 63u

RK_INLINE uint rk_layer_of_path(const RkPhotonMap* map, bool is_diffused, RkRandom random) {
  return is_diffused ? RK_COARSE_LAYER : rk_reverse_bits(random.reversed_sample) & (map->samples - 1u);
}

RK_INLINE RkPhotonGrid rk_grid_of(const RkPhotonMap* map, uint layer) {
  RkPhotonGrid grid = layer == RK_COARSE_LAYER ? map->coarse : map->fine;
  grid.offset = rk_pack3(rk_float3(grid.offset) + make_float3(0.8192f, 0.6710f, 0.5497f) * (float)layer);
  return grid;
}

/// Moves `point` into the grid's units, and returns the side of its block there.
RK_INLINE float rk_photon_block(const RkPhotonMap* map, RkPhotonGrid grid, float3* point) {
  const float3 centre = rk_float3(grid.offset);
  const float3 p = *point = (*point - rk_float3(grid.centre)) * grid.scale + centre;
  const float largest = fmax(map->near_size, grid.size_per_distance * rk_length(p - centre));
  float side = 2.0f * as_float(as_uint(largest) & 0x7f800000u);
  // The block's middle decides, so that all of its points agree.
  for (int i = 0; i < 2; ++i) {
    const float3 middle = (floor(p * (1.0f / side)) + rk_splat3(0.5f)) * side;
    if (side > fmax(map->near_size, grid.size_per_distance * rk_length(middle - centre))) side *= 0.5f;
  }
  return side;
}

RK_INLINE void rk_name_cell(const RkPhotonMap* map, RkPhotonCell* cell, float3 place, uint kind, uint layer) {
  kind += layer << 17;
  cell->share = layer == RK_COARSE_LAYER ? 1.0f : 1.0f / (float)map->samples;
  const uint x = (uint)(int)floor(place.x), y = (uint)(int)floor(place.y), z = (uint)(int)floor(place.z);
  cell->hash = rk_hash(x + rk_hash(y + rk_hash(z + kind * 0x9e3779b9u)));
  cell->checksum = rk_hash(x * 0x2c1b3c6du + y * 0x297a2d39u + z * 0x68e31da5u + kind) | 1u;
}

RK_INLINE RkPhotonCell rk_surface_cell(const RkPhotonMap* map, uint layer, const RkSurface* surface,
                                       float3 p) {
  const RkPhotonGrid grid = rk_grid_of(map, layer);
  const float side = rk_photon_block(map, grid, &p);
  const float3 normal = surface->geometric_normal, lean = rk_abs3(normal) * rk_float3(map->axis_weights);
  const int axis = lean.x > lean.y && lean.x > lean.z ? 0 : lean.y > lean.z ? 1 : 2;
  const float facing = axis == 0 ? normal.x : axis == 1 ? normal.y : normal.z;
  const float3 cuts =
      make_float3(axis == 0 ? 1.0f : RK_CELLS_PER_BLOCK, axis == 1 ? 1.0f : RK_CELLS_PER_BLOCK,
                  axis == 2 ? 1.0f : RK_CELLS_PER_BLOCK);
  RkPhotonCell cell;
  rk_name_cell(map, &cell, p * cuts * (1.0f / side),
               as_uint(side) + 2u * (uint)axis + (facing < 0.0f && !rk_transmits(surface) ? 1u : 0u), layer);
  cell.width = side / (RK_CELLS_PER_BLOCK * grid.scale);
  // The ends of a column cut some of a slope off. 0.33 is the mean rise between two points of a unit square.
  const float slope = rk_safe_sqrt(1.0f - facing * facing) / fabs(facing);
  cell.area = rk_square(cell.width) / fabs(facing) * (1.0f - 0.33f / RK_CELLS_PER_BLOCK * slope);
  return cell;
}

RK_INLINE RkPhotonCell rk_medium_cell(const RkScene* scene, const RkPhotonMap* map, uint layer,
                                      float3 position, uint solid) {
  const RkPhotonGrid grid = rk_grid_of(map, layer);
  const float side = rk_photon_block(map, grid, &position), block = side / grid.scale;
  const float extinction = rk_max3(rk_float3(scene->solids[solid].medium.extinction));
  // Light fades within one free path, which a cell must resolve.
  const float cuts = fmin(fmax(ceil(6.0f * block * extinction), 2.0f), 256.0f);
  RkPhotonCell cell;
  rk_name_cell(map, &cell, position * (cuts / side), as_uint(side) + 6u + solid, layer);
  cell.width = block / cuts;
  cell.area = rk_square(cell.width) * cell.width * extinction;
  return cell;
}

/// The table has more room than the photons can fill, so a search always ends.
RK_INLINE global RkReservoir* rk_claim_cell(const RkPhotons* photons, RkPhotonCell cell) {
  for (uint at = cell.hash;; ++at) {
    global RkReservoir* reservoir = photons->cells + (at & photons->map.cell_mask);
    const uint tag = atomic_cmpxchg(&reservoir->tag, 0u, cell.checksum);
    if (tag == 0u || tag == cell.checksum) return reservoir;
  }
}

/// Its tag is 0 if no photon has landed in the cell.
RK_INLINE RkReservoir rk_read_cell(const RkPhotons* photons, RkPhotonCell cell) {
  for (uint at = cell.hash;; ++at) {
    const RkReservoir reservoir = photons->cells[at & photons->map.cell_mask];
    if (reservoir.tag == 0u || reservoir.tag == cell.checksum) return reservoir;
  }
}
