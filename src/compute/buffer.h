#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace raykiln::compute {

/// Device memory. Every operation is ordered with its device's launches.
class Buffer {
 public:
  virtual ~Buffer() = default;

  virtual size_t bytes() const = 0;
  /// The source may be freed as soon as this returns.
  virtual void write_bytes(std::span<const std::byte> source, size_t offset) = 0;
  /// Waits for the launches before it.
  virtual void read_bytes(std::span<std::byte> target, size_t offset) const = 0;
  /// Fills it with zeros, and does not wait.
  virtual void clear() = 0;

  template <class Range>
  void write(const Range& items, size_t first_item = 0) {
    write_bytes(std::as_bytes(std::span(items)), first_item * sizeof(*std::data(items)));
  }

  template <class T>
  std::vector<T> read() const {
    std::vector<T> items(bytes() / sizeof(T));
    read_bytes(std::as_writable_bytes(std::span(items)), 0);
    return items;
  }
};

}  // namespace raykiln::compute
