#pragma once

#include <cstddef>
#include <functional>

// A thin front on TBB, whose headers are too slow to include everywhere.
namespace raykiln {

/// Calls `body(begin, end)` on pieces of [0, count) of about `grain` items, on all threads.
void parallel_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body);

template <class Body>
void parallel_for(size_t count, size_t grain, const Body& body) {
  parallel_ranges(count, grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) body(i);
  });
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second);

/// Caps the host's worker threads for the rest of the run.
void limit_threads(int count);
/// The threads that the host may use.
int thread_count();

}  // namespace raykiln
