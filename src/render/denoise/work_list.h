#pragma once

#include <cmath>
#include <functional>
#include <list>

#include "compute/device.h"

namespace raykiln {

/// Launches that are queued in order, a few at a time, so that a slow device stays responsive.
class WorkList {
 public:
  /// `cost` is in multiplications.
  void add(double cost, std::function<void()> work) {
    items_.push_back({cost, [work = std::move(work)](WorkList&) { work(); }});
  }
  /// Work that can be planned only when all before it is queued.
  void add_later(std::function<void(WorkList&)> plan) { items_.push_back({0, std::move(plan)}); }

  /// Queues one more at least, and then as many as `budget` pays for. Returns their cost.
  double run(double budget = INFINITY) {
    double spent = 0;
    while (!is_done() && (spent == 0 || spent + items_.front().cost <= budget)) {
      WorkList planned;
      items_.front().work(planned);
      spent += items_.front().cost;
      items_.pop_front();
      items_.splice(items_.begin(), planned.items_);
    }
    return spent;
  }
  /// Runs all of it, a little at a time, and gives false if it is stopped first.
  bool run_unless_stopped(compute::Stream& stream, const std::function<bool()>& is_stopped) {
    // About a quarter of a second of two cores.
    constexpr double stopping_cost = 1e10;
    while (!is_done()) {
      if (is_stopped()) return false;
      run(stopping_cost);
      stream.finish();
    }
    return true;
  }
  bool is_done() const { return items_.empty(); }

 private:
  struct Item {
    double cost;
    std::function<void(WorkList&)> work;
  };

  std::list<Item> items_;
};

}  // namespace raykiln
