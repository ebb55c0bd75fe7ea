#pragma once

#include <bvh/references.h>

// The bins of one node, which a block's threads fill together. They hold minima, maxima and counts, all as
// integers, so the order in which the threads come does not matter.

/// A bin has a box, and then counts of the references that begin in it and that end in it.
#define RK_BOX_WORDS 6
#define RK_BIN_ENTRIES 6
#define RK_BIN_EXITS 7
/// An odd stride puts neighbouring bins in different banks.
#define RK_BIN_WORDS 9
#define RK_ALL_BIN_WORDS (3 * RK_MAX_BINS * RK_BIN_WORDS)

/// Turns a float's bits into an integer with the same order, and back.
RK_INLINE int rk_ordered_bits(int bits) { return bits >= 0 ? bits : bits ^ 0x7fffffff; }

RK_INLINE void rk_clear_shared_box(RK_LOCAL int* words) {
  for (int i = 0; i < RK_BOX_WORDS; ++i) words[i] = rk_ordered_bits(as_int(i < 3 ? RK_FAR : -RK_FAR));
}

RK_INLINE void rk_grow_shared_box(RK_LOCAL volatile int* words, RkBox box) {
  RK_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const int low = rk_ordered_bits(as_int(rk_along(box.low, axis))),
              high = rk_ordered_bits(as_int(rk_along(box.high, axis)));
    // Most boxes change nothing, and a read costs far less than an atomic.
    if (low < words[axis]) atomic_min(words + axis, low);
    if (high > words[axis + 3]) atomic_max(words + axis + 3, high);
  }
}

RK_INLINE float3 rk_shared_corner(RK_LOCAL const int* words) {
  return make_float3(as_float(rk_ordered_bits(words[0])), as_float(rk_ordered_bits(words[1])),
                     as_float(rk_ordered_bits(words[2])));
}

RK_INLINE RkBox rk_shared_box(RK_LOCAL const int* words) {
  return rk_box(rk_shared_corner(words), rk_shared_corner(words + 3));
}

/// Equal bins along all three axes of a box.
typedef struct {
  float3 low, scale;
  int count;
} RkBinGrid;

RK_INLINE float rk_bins_per_unit(float size, int count) { return size > 1e-30f ? (float)count / size : 0.0f; }

RK_INLINE RkBinGrid rk_bin_grid(RkBox box, int count) {
  const float3 size = box.high - box.low;
  const RkBinGrid grid = {box.low,
                          make_float3(rk_bins_per_unit(size.x, count), rk_bins_per_unit(size.y, count),
                                      rk_bins_per_unit(size.z, count)),
                          count};
  return grid;
}

RK_INLINE int rk_bin_of(RkBinGrid grid, float3 point, int axis) {
  return (int)fmin(
      fmax((rk_along(point, axis) - rk_along(grid.low, axis)) * rk_along(grid.scale, axis), 0.0f),
      (float)(grid.count - 1));
}

RK_INLINE float rk_bin_plane(RkBinGrid grid, int axis, int bin) {
  return rk_along(grid.low, axis) + (float)bin / rk_along(grid.scale, axis);
}

RK_INLINE RK_LOCAL int* rk_bin(RK_LOCAL int* bins, int axis, int bin) {
  return bins + (axis * RK_MAX_BINS + bin) * RK_BIN_WORDS;
}

/// For an object split, which sorts whole references by their centres.
RK_INLINE void rk_bin_centre(RK_LOCAL int* bins, RkBinGrid grid, RkBox box) {
  RK_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    RK_LOCAL int* bin = rk_bin(bins, axis, rk_bin_of(grid, rk_box_centre(box), axis));
    rk_grow_shared_box(bin, box);
    atomic_inc(bin + RK_BIN_ENTRIES);
  }
}

/// For a spatial split, which cuts the references that cross its plane.
RK_INLINE void rk_bin_pieces(RK_LOCAL int* bins, RkBinGrid grid, RkBox box, RkBuildMesh mesh, uint primitive,
                             int axis) {
  const int first = rk_bin_of(grid, box.low, axis), last = rk_bin_of(grid, box.high, axis);
  if (first < last) {
    const RkCorners corners = rk_corners_of(mesh, primitive);
    for (int i = first; i < last; ++i) {
      const RkSides sides = rk_cut_triangle(&corners, &box, axis, rk_bin_plane(grid, axis, i + 1));
      if (!rk_is_empty(sides.left)) rk_grow_shared_box(rk_bin(bins, axis, i), sides.left);
      box = sides.right;
    }
  }
  if (!rk_is_empty(box)) rk_grow_shared_box(rk_bin(bins, axis, last), box);
  atomic_inc(rk_bin(bins, axis, first) + RK_BIN_ENTRIES);
  atomic_inc(rk_bin(bins, axis, last) + RK_BIN_EXITS);
}

/// The plane below `bin`, and what lies on each side of it.
typedef struct {
  RkBinGrid grid;
  RkBox left, right;
  uint left_count, right_count;
  int axis, bin;  ///< The bin is 0 if there is no such plane.
  bool is_spatial;
  float cost;
} RkSplit;

/// The planes are numbered along each axis in turn. There is room for `room` references on both sides
/// together.
RK_INLINE RkSplit rk_split_at(RK_LOCAL int* bins, RkBinGrid grid, int plane, bool is_spatial, uint room) {
  RkSplit split = {grid,       rk_no_box(), rk_no_box(), 0u, 0u, plane / grid.count, plane % grid.count,
                   is_spatial, RK_FAR};
  for (int i = 0; i < grid.count; ++i) {
    RK_LOCAL const int* bin = rk_bin(bins, split.axis, i);
    const RkBox box = rk_shared_box(bin);
    if (i < split.bin) {
      split.left = rk_box_union(split.left, box);
      split.left_count += bin[RK_BIN_ENTRIES];
    } else {
      split.right = rk_box_union(split.right, box);
      split.right_count += bin[is_spatial ? RK_BIN_EXITS : RK_BIN_ENTRIES];
    }
  }
  if (split.left_count == 0u || split.right_count == 0u || split.left_count + split.right_count > room)
    split.bin = 0;
  else
    split.cost = rk_box_area(split.left) * (float)split.left_count +
                 rk_box_area(split.right) * (float)split.right_count;
  return split;
}
