#pragma once

#include <cmath>
#include <functional>
#include <list>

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
  bool is_done() const { return items_.empty(); }

 private:
  struct Item {
    double cost;
    std::function<void(WorkList&)> work;
  };

  std::list<Item> items_;
};

}  // namespace raykiln
