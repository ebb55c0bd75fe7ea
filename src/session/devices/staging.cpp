#include "session/devices/staging.h"

#include "render/denoise/pixel_buffers.h"

namespace raykiln {

void Staging::begin() {
  borrowed_.clear();
  unread_.clear();
  copies_in_use_ = 0;
}

compute::Buffer& Staging::buffer_for(const CallerMemory& memory) {
  if (memory.is_on_device)
    return *borrowed_.emplace_back(device_.borrow_buffer(memory.bytes.data(), memory.bytes.size()));
  if (copies_in_use_ == copies_.size()) copies_.emplace_back();
  BufferPointer& copy = copies_[copies_in_use_++];
  grow_buffer(device_, copy, memory.bytes.size());
  return *copy;
}

const compute::Buffer& Staging::input(const CallerMemory& memory) {
  compute::Buffer& buffer = buffer_for(memory);
  if (!memory.is_on_device) buffer.write_bytes(memory.bytes, 0);
  return buffer;
}

const compute::Buffer& Staging::output(const CallerMemory& memory) {
  const compute::Buffer& buffer = buffer_for(memory);
  if (!memory.is_on_device) unread_.emplace_back(&buffer, memory.bytes);
  return buffer;
}

void Staging::finish() {
  for (const auto& [buffer, target] : unread_) buffer->read_bytes(target, 0);
  device_.finish();
}

}  // namespace raykiln
