#include "api/render/array_pool.h"

namespace raykiln_v1::detail {
namespace {

/// Spare buffers hold no more than one part in so many of the device's memory.
constexpr size_t spare_memory_parts = 32;

}  // namespace

std::shared_ptr<compute::Buffer> ArrayPool::take(size_t bytes) {
  std::unique_lock lock(mutex_);
  auto spare = spares_.extract(bytes);
  if (spare) spare_bytes_ -= bytes;
  lock.unlock();
  // That also waits for any work of another library's that still reads it.
  if (spare) spare.mapped().clear();
  return {new compute::Buffer(spare ? spare.mapped() : device_.create_buffer(bytes)),
          [pool = weak_from_this()](compute::Buffer* buffer) {
            if (const auto alive = pool.lock()) alive->give_back(*buffer);
            delete buffer;
          }};
}

void ArrayPool::give_back(const compute::Buffer& buffer) {
  const std::lock_guard lock(mutex_);
  if (spare_bytes_ + buffer.bytes() > info_.memory_bytes / spare_memory_parts) return;
  spare_bytes_ += buffer.bytes();
  spares_.emplace(buffer.bytes(), buffer);
}

void ArrayPool::finish() {
  const std::lock_guard lock(mutex_);
  spares_.clear();
  spare_bytes_ = 0;
  device_.finish();
}

}  // namespace raykiln_v1::detail
