// Moves a BVH's triangles to their vertices' new positions, and fits its boxes around them again.
#include <bvh/quantise.h>

/// A subtree's bounds, and the summed areas of its nodes and of its triangles' boxes.
typedef struct {
  float3 low, high;
  float node_area, triangle_area;
} RkExtent;

typedef struct RK_ALIGNED {
  RkFloat3 low;
  float node_area;
  RkFloat3 high;
  float triangle_area;
} RkStoredExtent;

RK_INLINE RkStoredExtent rk_pack_extent(RkExtent extent) {
  const RkStoredExtent stored = {rk_pack3(extent.low), extent.node_area, rk_pack3(extent.high),
                                 extent.triangle_area};
  return stored;
}

RK_INLINE RkExtent rk_unpack_extent(RkStoredExtent stored) {
  const RkExtent extent = {rk_float3(stored.low), rk_float3(stored.high), stored.node_area,
                           stored.triangle_area};
  return extent;
}

RK_INLINE RkExtent rk_no_extent(void) {
  const RkExtent extent = {rk_splat3(RK_FAR), rk_splat3(-RK_FAR), 0.0f, 0.0f};
  return extent;
}

RK_INLINE RkExtent rk_joined(RkExtent a, RkExtent b) {
  const RkExtent both = {fmin(a.low, b.low), fmax(a.high, b.high), a.node_area + b.node_area,
                         a.triangle_area + b.triangle_area};
  return both;
}

/// `shift` leads from a vertex to its position, and may wrap around.
RK_INLINE RkExtent rk_move_triangle(global RkLeafTriangle* leaf, RkTriangle corners,
                                    global const float4* positions, uint shift) {
  const float3 a = rk_xyz(positions[corners.a + shift]), b = rk_xyz(positions[corners.b + shift]),
               c = rk_xyz(positions[corners.c + shift]);
  leaf->a = rk_pack3(a);
  leaf->b = rk_pack3(b);
  leaf->c = rk_pack3(c);
  const float3 low = fmin(a, fmin(b, c)), high = fmax(a, fmax(b, c));
  const RkExtent extent = {low, high, 0.0f, rk_half_area(high - low)};
  return extent;
}

RK_INLINE RkExtent rk_refit_node(global uint4* bvh, uint index, global const RkStoredExtent* extents,
                                 global const RkTriangle* triangles, global const float4* positions,
                                 uint shift) {
  global uint4* node = bvh + 3 * (size_t)index;
  const uint4 lows = node[1], highs = node[2];
  RkExtent all = rk_no_extent(), children[4];
  int count = 0;
  RK_UNROLL
  for (int i = 0; i < 4; ++i) {
    children[i] = rk_no_extent();
    // Missing children come last, and their boxes are inside out.
    if ((lows.x >> (8 * i) & 0xffu) > (highs.x >> (8 * i) & 0xffu)) continue;
    const uint link = lows.w + (highs.w >> (8 * i) & 0xffu);
    const uint child = index + (link >> RK_KIND_BITS), kind = link & RK_KIND_MASK;
    if (kind == RK_KIND_NODE) children[i] = rk_unpack_extent(extents[child]);
    global RkLeafTriangle* leaves = (global RkLeafTriangle*)bvh + child;
    // These loads come before any store, so that they can wait for memory together.
    RkTriangle corners[RK_LEAF_TRIANGLES];
    RK_UNROLL
    for (uint k = 0; k < RK_LEAF_TRIANGLES; ++k)
      if (k < kind) corners[k] = triangles[leaves[k].primitive];
    RK_UNROLL
    for (uint k = 0; k < RK_LEAF_TRIANGLES; ++k)
      if (k < kind)
        children[i] = rk_joined(children[i], rk_move_triangle(leaves + k, corners[k], positions, shift));
    all = rk_joined(all, children[i]);
    ++count;
  }
  RkBox boxes[4];
  RK_UNROLL
  for (int i = 0; i < 4; ++i) boxes[i] = rk_box(children[i].low, children[i].high);
  rk_quantise_node(node, rk_box(all.low, all.high), boxes, count);
  all.node_area += rk_half_area(all.high - all.low);
  return all;
}

/// `nodes` lists the BVH's nodes by their height. More than one height takes a launch of a single block.
kernel void refit(global uint4* records, uint first_record, global const uint* nodes,
                  global const uint* height_starts, int first_height, int end_height,
                  global const RkTriangle* RK_RESTRICT triangles, global const float4* RK_RESTRICT positions,
                  uint position_shift, global RkStoredExtent* extents, global RkStoredExtent* roots,
                  uint root) {
  for (int height = first_height; height < end_height; ++height) {
    for (uint i = height_starts[height] + get_global_id(0); i < height_starts[height + 1];
         i += get_global_size(0)) {
      const RkStoredExtent extent = rk_pack_extent(rk_refit_node(
          records + 3 * (size_t)first_record, nodes[i], extents, triangles, positions, position_shift));
      extents[nodes[i]] = extent;
      if (nodes[i] == 0u) roots[root] = extent;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
