#pragma once

#include <vector>

#include "core/vectors.h"
#include "io/dcc/budget.h"

namespace raykiln::dcc {

struct CurveKey {
  enum class Shape { hold, hold_next, linear, bezier };

  double time = 0, value = 0;
  Shape shape = Shape::linear;  ///< Of the way to the next key.
  dvec2 in{0}, out{0};          ///< Bézier handles, as the time and value by which they lie from the key.
};

/// One animated number.
class Curve {
 public:
  /// Throws unless there are keys, with finite numbers and times that never fall.
  explicit Curve(std::vector<CurveKey> keys);

  /// Before the first key and after the last, their values hold.
  double value_at(double time) const;
  /// Adds the times between which the curve is smooth. A constant one has none.
  void add_times(std::vector<double>& times, Budget& budget) const;

  bool is_constant() const { return keys_.size() == 1; }
  double start() const { return start_; }
  double stop() const { return stop_; }

 private:
  std::vector<CurveKey> keys_;
  double start_, stop_;
};

}  // namespace raykiln::dcc
