#pragma once

#include <guiding/guide.h>
#include <light/sampler.h>

// The surfaces that paths visit are divided into cells, each with a light table and a guide learned for it.

#define RK_CELLS                                                    \
  uint cell_count, global const RkCellNode *RK_RESTRICT cell_nodes, \
      global const float *RK_RESTRICT cell_tables, global const RkPathGuide *RK_RESTRICT cell_guides
#define RK_OPEN_CELLS \
  { cell_count, cell_nodes, cell_tables, cell_guides }

typedef struct {
  uint count;  ///< 0 before anything is learned.
  global const RkCellNode* nodes;
  global const float* tables;
  global const RkPathGuide* guides;
} RkCells;

RK_INLINE float rk_cell_coordinate(float3 position, float3 normal, uint axis) {
  const float3 v = axis & 4u ? normal : position;
  return axis & 2u ? v.z : axis & 1u ? v.y : v.x;
}

RK_INLINE uint rk_find_cell(global const RkCellNode* nodes, float3 position, float3 normal) {
  for (uint at = 0u;;) {
    const float4 node = rk_load4((global const float4*)nodes + at);
    const uint link = as_uint(node.w), child = link >> RK_CELL_CHILD_SHIFT;
    if (link & RK_CELL_LEAF) return child;
    const bool is_upper = rk_cell_coordinate(position, normal, link) >= node.x;
    const float second = rk_cell_coordinate(position, normal, link >> (is_upper ? 2 : 1) * RK_CELL_AXIS_BITS);
    at = child + (is_upper ? 2u : 0u) + (second >= (is_upper ? node.z : node.y) ? 1u : 0u);
  }
}

RK_INLINE global const float* rk_table_of(const RkScene* scene, RkCells cells, uint cell) {
  return cell == RK_NONE ? scene->light_table : cells.tables + cell * scene->world.light_table_size;
}
