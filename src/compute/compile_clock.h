#pragma once

#include <memory>
#include <mutex>

#include "core/stopwatch.h"

namespace raykiln::compute {

/// Adds up the time in which at least one compilation is under way. Safe from any thread.
class CompileClock {
 public:
  /// A driver may report a compilation's end before its start. It then counts as no time.
  void start() { count(1); }
  void stop() { count(-1); }

  double seconds() const {
    const std::lock_guard lock(mutex_);
    return total_ + (running_ > 0 ? since_change_.seconds() : 0);
  }

  template <class Compile>
  auto time(const Compile& compile) {
    start();
    const std::unique_ptr<CompileClock, void (*)(CompileClock*)> stopper(
        this, [](CompileClock* clock) { clock->stop(); });
    return compile();
  }

 private:
  void count(int change) {
    const std::lock_guard lock(mutex_);
    if (running_ > 0) total_ += since_change_.seconds();
    since_change_.restart();
    running_ += change;
  }

  mutable std::mutex mutex_;
  Stopwatch since_change_;
  double total_ = 0;
  int running_ = 0;
};

}  // namespace raykiln::compute
