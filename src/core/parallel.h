#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <vector>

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

/// Writes to each page of this memory, on all threads.
void touch_pages(void* memory, size_t bytes);

/// Most of the time that a large new array takes is in page faults, which threads can share.
template <class Item>
std::vector<Item> large_vector(size_t count, const Item& value = {}) {
  std::vector<Item> items;
  items.reserve(count);
  touch_pages(items.data(), count * sizeof(Item));
  items.resize(count, value);
  return items;
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second);

/// Does `work` with at most half the threads, so that more urgent work finds the others free. Once `stop` is
/// requested, the calls above throw an Error within it.
void run_in_background(const std::stop_token& stop, const std::function<void()>& work);

/// Caps the host's worker threads for the rest of the run.
void limit_threads(int count);
/// The threads that the host may use.
int thread_count();

}  // namespace raykiln
