#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/error.h"

namespace raykiln::compute {

/// With `write`, the old contents are lost.
enum class Access { read, write, read_write };

template <class T>
class Mapping;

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
  /// A buffer over some of this one's memory, which must outlive it. `offset` is a multiple of 4096.
  virtual std::unique_ptr<Buffer> part(size_t offset, size_t bytes) = 0;
  /// For another user of its CUDA context. From then on, reading, clearing and freeing it wait for all of
  /// that context's work.
  virtual void* lend() { throw Error("only CUDA memory has an address"); }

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

  /// Waits for the launches before it. No launch may use the buffer while the mapping lives.
  template <class T = std::byte>
  [[nodiscard]] Mapping<T> map(Access access) {
    return Mapping<T>(*this, access);
  }

 private:
  template <class T>
  friend class Mapping;

  virtual void* begin_mapping(Access access) = 0;
  /// A failure here shows in the device's next call.
  virtual void end_mapping(void* memory, Access access) noexcept = 0;
};

/// A buffer's contents in host memory. Changes reach the device when it goes out of scope.
template <class T>
class Mapping : public std::span<T> {
 public:
  Mapping(Buffer& buffer, Access access)
      : std::span<T>(static_cast<T*>(buffer.begin_mapping(access)), buffer.bytes() / sizeof(T)),
        buffer_(buffer),
        access_(access) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { buffer_.end_mapping(this->data(), access_); }

 private:
  Buffer& buffer_;
  Access access_;
};

}  // namespace raykiln::compute
