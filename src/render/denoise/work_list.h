#pragma once

#include <cmath>
#include <functional>
#include <vector>

namespace raykiln {

/// Launches that are queued in order, a few at a time, so that a slow device stays responsive.
class WorkList {
 public:
  /// `cost` is in multiplications.
  void add(double cost, std::function<void()> work) { items_.push_back({cost, std::move(work)}); }

  /// Queues one more at least, and then as many as `budget` pays for. Returns their cost.
  double run(double budget = INFINITY) {
    double spent = 0;
    for (; !is_done() && (spent == 0 || spent + items_[next_].cost <= budget); ++next_) {
      items_[next_].work();
      spent += items_[next_].cost;
    }
    return spent;
  }
  bool is_done() const { return next_ == items_.size(); }

 private:
  struct Item {
    double cost;
    std::function<void()> work;
  };

  std::vector<Item> items_;
  size_t next_ = 0;
};

}  // namespace raykiln
