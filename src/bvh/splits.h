#pragma once

#include <span>

#include "bvh/bvh.h"
#include "bvh/simd_box.h"

namespace raykiln::bvh {

/// A primitive, or the part of one that spatial splits have left.
struct Reference {
  vec3 low;
  uint32_t primitive;
  vec3 high;

  SimdBox box() const { return {lanes(low), lanes(high)}; }
  static Reference of(const SimdBox& box, uint32_t primitive) {
    const Box plain = box.plain();
    return {plain.low, primitive, plain.high};
  }
};

/// Equal bins along all three axes of a box.
struct BinGrid {
  static constexpr int max_bins = RK_MAX_BINS;

  BinGrid() = default;
  BinGrid(const SimdBox& box, int bins);

  using Indices = int __attribute__((vector_size(16)));
  Indices bins_of(Lanes point) const {
    return __builtin_convertvector(lowest(highest((point - low) * scale, lanes(0.0f)), lanes(count - 1.0f)),
                                   Indices);
  }
  float plane(int axis, int bin) const { return low[axis] + bin / scale[axis]; }

  Lanes low{}, scale{};
  int count = 0;
};

/// The plane below `bin`, and what lies on each side of it.
struct Split {
  float cost = std::numeric_limits<float>::infinity();
  int axis = -1;
  int bin = 0;
  BinGrid grid;
  SimdBox left{}, right{};
  uint32_t left_count = 0, right_count = 0;

  bool found() const { return axis >= 0; }
};

/// The best way to sort whole references by their centres.
Split find_object_split(std::span<const Reference> references, const SimdBox& centres);

/// The best plane, where references that cross it go to both sides, with at most `spare` such copies.
Split find_spatial_split(std::span<const Reference> references, const SimdBox& bounds,
                         std::span<const Triangle> triangles, size_t spare);

/// The bounds of the triangle within `box` on each side of a plane. Rounding only ever makes them larger.
std::pair<SimdBox, SimdBox> cut_triangle(const Triangle& triangle, const SimdBox& box, int axis, float plane);

}  // namespace raykiln::bvh
