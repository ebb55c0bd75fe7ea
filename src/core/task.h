#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <thread>

#include "core/stopwatch.h"

namespace raykiln {

/// Tells an event loop, from any thread, that there is something new.
using Wake = std::function<void()>;

/// One piece of work at a time, on a thread of its own. The destructor waits for it.
template <class Result>
class Task {
 public:
  explicit Task(Wake wake) : wake_(std::move(wake)) {}

  template <class Work>
  void start(Work work) {
    std::packaged_task<Result()> task(std::move(work));
    result_ = task.get_future();
    watch_.restart();
    thread_ = std::jthread([task = std::move(task), wake = wake_]() mutable {
      task();
      if (wake) wake();
    });
  }

  /// From `start` until `take`.
  bool is_pending() const { return result_.valid(); }
  bool is_done(double timeout_seconds = 0) const {
    return is_pending() &&
           result_.wait_for(std::chrono::duration<double>(timeout_seconds)) == std::future_status::ready;
  }
  bool is_running() const { return is_pending() && !is_done(); }
  double seconds() const { return watch_.seconds(); }
  /// Running since `start`.
  const Stopwatch& watch() const { return watch_; }
  /// Waits, and throws what the work threw.
  Result take() { return result_.get(); }
  /// Forgets work that is done.
  void drop() { result_ = {}; }

 private:
  Wake wake_;
  Stopwatch watch_;
  std::future<Result> result_;
  std::jthread thread_;
};

}  // namespace raykiln
