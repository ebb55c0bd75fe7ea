#pragma once

#include "compute/device.h"

namespace raykiln {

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
