#include "core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "core/error.h"

namespace raykiln {
namespace {

/// Of the background work that this thread is doing a part of.
thread_local const std::stop_token* current_stop = nullptr;

void throw_if_stopped(const std::stop_token* stop) {
  if (stop && stop->stop_requested()) throw Error("the work was cancelled");
}

/// TBB would end its workers as the last thread that has used them ends, which deadlocks under MinGW.
void keep_workers() {
  [[maybe_unused]] static const auto* const handle = new tbb::task_scheduler_handle(tbb::attach{});
}

/// Passes a stop token on to the thread that runs a task.
class StopScope {
 public:
  explicit StopScope(const std::stop_token* stop) : outer_(current_stop) {
    throw_if_stopped(stop);
    current_stop = stop;
  }
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope() { current_stop = outer_; }

 private:
  const std::stop_token* outer_;
};

}  // namespace

void parallel_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  if (count == 0) return;
  if (count <= grain) return body(0, count);
  keep_workers();
  const std::stop_token* stop = current_stop;
  tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain),
                    [&](const tbb::blocked_range<size_t>& range) {
                      const StopScope scope(stop);
                      body(range.begin(), range.end());
                    });
  // When an outer task throws, TBB ends this loop early and in silence.
  throw_if_stopped(stop);
}

void touch_pages(void* memory, size_t bytes) {
  constexpr size_t page_bytes = 4096, pages_per_task = 1024;
  parallel_for(bytes / page_bytes, pages_per_task,
               [&](size_t page) { static_cast<volatile char*>(memory)[page * page_bytes] = 0; });
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second) {
  keep_workers();
  const std::stop_token* stop = current_stop;
  const auto scoped = [stop](const std::function<void()>& task) {
    return [stop, &task] {
      const StopScope scope(stop);
      task();
    };
  };
  tbb::parallel_invoke(scoped(first), scoped(second));
  throw_if_stopped(stop);
}

void run_in_background(const std::stop_token& stop, const std::function<void()>& work) {
  keep_workers();
  tbb::task_arena(std::max(thread_count() / 2, 1)).execute([&] {
    const StopScope scope(&stop);
    work();
  });
}

void limit_threads(int count) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, count);
}

int thread_count() {
  return int(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace raykiln
