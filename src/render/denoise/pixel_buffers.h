#pragma once

#include "compute/device.h"

namespace raykiln {

inline size_t area(ivec2 size) { return size_t(size.x) * size.y; }

/// Makes room, and loses the contents if it must. A viewer goes back and forth between sizes.
inline void grow_buffer(compute::Device& device, std::unique_ptr<compute::Buffer>& buffer, size_t bytes) {
  if (buffer && buffer->bytes() >= bytes) return;
  buffer.reset();
  buffer = device.create_buffer(bytes);
}

inline compute::LaunchShape thread_per_pixel(ivec2 size) {
  return {.threads = {size, 1}, .block = ivec3(16, 8, 1)};
}

}  // namespace raykiln
