#pragma once

#include "core/box.h"

namespace raykiln::bvh {

/// Four floats in one register. The builder spends its time growing boxes.
using Lanes = float __attribute__((vector_size(16)));

inline Lanes lanes(vec3 v) { return Lanes{v.x, v.y, v.z, 0}; }
inline Lanes lanes(float v) { return Lanes{v, v, v, v}; }
inline Lanes lowest(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes highest(Lanes a, Lanes b) { return a > b ? a : b; }

struct SimdBox {
  Lanes low, high;

  static SimdBox none() {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    return {lanes(infinity), lanes(-infinity)};
  }
  static SimdBox of(const Box& box) { return {lanes(box.low), lanes(box.high)}; }

  Box plain() const { return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}; }
  void grow(const SimdBox& other) { *this = *this | other; }
  void grow(Lanes point) { grow(SimdBox{point, point}); }
  SimdBox operator|(const SimdBox& other) const {
    return {lowest(low, other.low), highest(high, other.high)};
  }
  SimdBox operator&(const SimdBox& other) const {
    return {highest(low, other.low), lowest(high, other.high)};
  }
  bool empty() const { return low[0] > high[0] || low[1] > high[1] || low[2] > high[2]; }
  Lanes centre() const { return (low + high) * 0.5f; }

  /// Half the surface, which is all that a ratio of areas needs.
  float area() const {
    const Lanes size = highest(high - low, lanes(0.0f));
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
  }
};

}  // namespace raykiln::bvh
