#include "render/custom/memory_view.h"

#include <algorithm>

namespace raykiln {

MemoryView::MemoryView(compute::Device& device) : device_(device) {
  const auto program = device.build({.resource = "entry/memory_view.cl"});
  show_buffer_ = program->kernel("show_buffer");
  show_image_ = program->kernel("show_image");
}

void MemoryView::draw(const DeviceMemory& memory, const MemoryChoice& choice, compute::Texture& frame) {
  const MemoryLayout& layout = memory.layout;
  compute::Kernel& kernel = memory.buffer ? *show_buffer_ : *show_image_;
  kernel.set("frame", frame);
  kernel.set("frame_size", ivec2(frame.shape().size));
  kernel.set("size", layout.picture_size);
  kernel.set("first", std::clamp(choice.first_channel, 0, layout.channels - 1));
  if (memory.buffer) {
    kernel.set("bytes", *memory.buffer);
    kernel.set("channels", layout.channels);
    kernel.set("items", uint64_t(layout.bytes / layout.scalar.bytes / layout.channels));
    kernel.set("kind", int(choice.as_integers ? Scalar::Kind::signed_integer : layout.scalar.kind));
    kernel.set("width", int(layout.scalar.bytes));
  } else {
    constexpr auto edge = compute::Addressing::clamp;
    kernel.set("image", *memory.image,
               {.linear = false, .normalized = false, .addressing = {edge, edge, edge}});
  }
  device_.launch(kernel, {.threads = frame.shape().size, .block = ivec3(8, 8, 1)});
}

}  // namespace raykiln
