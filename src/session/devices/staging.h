#pragma once

#include "render/scene_buffers.h"

namespace raykiln {

/// Memory that the caller owns: the host's, or that of the CUDA device that works.
struct CallerMemory {
  std::span<std::byte> bytes;
  bool is_on_device = false;

  CallerMemory part(size_t offset, size_t count) const {
    return {bytes.subspan(offset, count), is_on_device};
  }
};

/// Gives kernels a caller's memory: the device's as it is, and the host's through buffers that it keeps.
class Staging {
 public:
  explicit Staging(compute::Device& device) : device_(device) {}

  /// Forgets the memory of earlier work, also of any that failed.
  void begin();
  const compute::Buffer& input(const CallerMemory& memory);
  const compute::Buffer& output(const CallerMemory& memory);
  /// Waits until the outputs have their values.
  void finish();

 private:
  compute::Buffer& buffer_for(const CallerMemory& memory);

  compute::Device& device_;
  std::vector<BufferPointer> borrowed_, copies_;
  size_t copies_in_use_ = 0;
  std::vector<std::pair<const compute::Buffer*, std::span<std::byte>>> unread_;
};

}  // namespace raykiln
