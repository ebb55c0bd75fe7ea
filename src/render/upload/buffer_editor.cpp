#include "render/upload/buffer_editor.h"

#include <algorithm>

namespace raykiln {

void BufferEditor::copy(const compute::Buffer& source, size_t from, const compute::Buffer& target, size_t to,
                        size_t bytes) {
  constexpr size_t max_words = 1 << 28;
  if (bytes == 0) return;
  const auto kernel = programs_.get(BufferEditor::source())->kernel("copy_words");
  kernel->set("source", source);
  kernel->set("target", target);
  for (size_t done = 0; done < bytes / 4; done += max_words) {
    kernel->set("from", uint64_t(from / 4 + done));
    kernel->set("to", uint64_t(to / 4 + done));
    launch(*kernel, std::min(bytes / 4 - done, max_words));
  }
}

void BufferEditor::grow(BufferPointer& buffer, size_t bytes, size_t kept) {
  if (buffer->bytes() >= bytes) return;
  compute::Device& device = programs_.device();
  BufferPointer grown =
      device.create_buffer(std::max(bytes, std::min(bytes + bytes / 16, device.info().max_buffer_bytes)));
  copy(*buffer, 0, *grown, 0, kept);
  device.finish();
  buffer = std::move(grown);
}

void BufferEditor::erase_triangles(const compute::Buffer& records, size_t count,
                                   const std::vector<uint32_t>& slot_flags) {
  const auto kernel = programs_.get(source())->kernel("erase_triangles");
  const BufferPointer flags = programs_.device().upload(slot_flags);
  kernel->set("records", records);
  kernel->set("slot_flags", *flags);
  launch(*kernel, count);
  programs_.device().finish();
}

void BufferEditor::launch(compute::Kernel& kernel, size_t count) {
  kernel.set("count", uint32_t(count));
  programs_.device().launch(kernel, {.threads = {count, 1, 1}, .block = ivec3(128, 1, 1)});
}

}  // namespace raykiln
