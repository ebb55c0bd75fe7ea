#pragma once

#include <limits>

#include "core/vectors.h"

namespace raykiln {

/// An axis-aligned box, empty until it grows.
template <class T>
struct BasicBox {
  using Point = glm::vec<3, T>;
  Point low{std::numeric_limits<T>::infinity()};
  Point high{-std::numeric_limits<T>::infinity()};

  void grow(const Point& point) { grow(BasicBox{point, point}); }
  void grow(const BasicBox& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }
  Point size() const { return high - low; }
  Point centre() const { return (low + high) * T(0.5); }
  Point corner(int index) const {
    return {index & 1 ? high.x : low.x, index & 2 ? high.y : low.y, index & 4 ? high.z : low.z};
  }
  bool operator==(const BasicBox&) const = default;
};

using Box = BasicBox<float>;
using WorldBox = BasicBox<double>;

}  // namespace raykiln
