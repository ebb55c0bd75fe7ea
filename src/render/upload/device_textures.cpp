#include "render/upload/device_textures.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace raykiln {

void DeviceTextures::update(Images images, BufferPointer& texels, BufferEditor& editor) {
  if (texels && images == images_) return;
  const auto bytes_of = [](const auto& image) { return bytes_in(*image); };
  std::unordered_map<const AnyImage*, size_t> old_offsets;
  size_t old_bytes = 0, bytes = 0;
  for (const auto& image : images_)
    old_offsets[image.get()] = std::exchange(old_bytes, old_bytes + bytes_of(image));
  for (const auto& image : images) bytes += bytes_of(image);

  BufferPointer old = std::move(texels);
  if (std::ranges::none_of(images, [&](const auto& image) { return old_offsets.contains(image.get()); }))
    old.reset();
  try {
    texels = editor.device().create_buffer(bytes);
  } catch (const compute::OutOfMemory&) {
    // The two may not fit side by side.
    old.reset();
    texels = editor.device().create_buffer(bytes);
  }

  size_t offset = 0;
  for (const auto& image : images) {
    if (const auto found = old_offsets.find(image.get()); old && found != old_offsets.end()) {
      editor.copy(*old, found->second, *texels, offset, bytes_of(image));
    } else {
      std::visit(
          [&](const auto& typed) {
            texels->write_bytes(std::as_bytes(std::span(typed.pixels)), offset);
            uploaded_texels_ += typed.pixels.size();
          },
          *image);
    }
    offset += bytes_of(image);
  }
  if (old) editor.device().finish();
  images_ = std::move(images);
}

}  // namespace raykiln
