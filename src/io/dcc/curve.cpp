#include "io/dcc/curve.h"

#include <algorithm>

#include "core/error.h"
#include "io/model/mesh_tools.h"

namespace raykiln::dcc {
namespace {

double bezier(double from, double first, double second, double to, double t) {
  const double s = 1 - t;
  return s * s * (s * from + 3 * t * first) + t * t * (3 * s * second + t * to);
}

/// The parameter at which a Bézier curve from 0 to 1 has the value `share`.
double solve_bezier(double first, double second, double share) {
  if (std::abs(first - 1.0 / 3) + std::abs(second - 2.0 / 3) < 1e-4) return share;
  double low = 0, high = 1;
  for (int step = 0; step < 24; ++step) {
    const double middle = (low + high) / 2;
    (bezier(0, first, second, 1, middle) < share ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace

Curve::Curve(std::vector<CurveKey> keys) : keys_(std::move(keys)) {
  if (keys_.empty()) throw Error("an animation curve has no keys");
  for (const CurveKey& key : keys_)
    if (!is_usable_position({key.time, key.value, length(key.in) + length(key.out)}))
      throw Error("an animation curve has a key that is not a finite number");
  if (!std::ranges::is_sorted(keys_, {}, &CurveKey::time))
    throw Error("the times of an animation curve fall");
  start_ = keys_.front().time;
  stop_ = keys_.back().time;
  const auto is_level = [&](const CurveKey& key) {
    return key.value == keys_[0].value && key.in.y == 0 && key.out.y == 0;
  };
  if (std::ranges::all_of(keys_, is_level)) keys_.resize(1);
}

double Curve::value_at(double time) const {
  const auto next = std::ranges::upper_bound(keys_, time, {}, &CurveKey::time);
  if (next == keys_.begin()) return next->value;
  const CurveKey& key = next[-1];
  if (next == keys_.end() || key.shape == CurveKey::Shape::hold || time == key.time) return key.value;
  if (key.shape == CurveKey::Shape::hold_next) return next->value;
  const double span = next->time - key.time, share = (time - key.time) / span;
  if (key.shape == CurveKey::Shape::linear) return glm::mix(key.value, next->value, share);
  const double t = solve_bezier(std::clamp(key.out.x / span, 0.0, 1.0),
                                std::clamp(1 + next->in.x / span, 0.0, 1.0), share);
  return bezier(key.value, key.value + key.out.y, next->value + next->in.y, next->value, t);
}

void Curve::add_times(std::vector<double>& times, Budget& budget) const {
  budget.spend(keys_.size());
  // A step becomes a ramp that is far shorter than any shutter.
  constexpr double ramp = 1e-4;
  for (size_t i = 0; i < keys_.size() && !is_constant(); ++i) {
    times.push_back(keys_[i].time);
    if (i + 1 == keys_.size() || keys_[i].value == keys_[i + 1].value) continue;
    if (keys_[i].shape == CurveKey::Shape::hold || keys_[i].time == keys_[i + 1].time)
      times.push_back(keys_[i + 1].time - ramp);
    if (keys_[i].shape == CurveKey::Shape::hold_next) times.push_back(keys_[i].time + ramp);
  }
}

}  // namespace raykiln::dcc
