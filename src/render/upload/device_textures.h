#pragma once

#include "render/upload/buffer_editor.h"
#include "scene/texture_image.h"

namespace raykiln {

/// Keeps a scene's textures in its buffer of texels.
class DeviceTextures {
 public:
  using Images = std::vector<std::shared_ptr<const AnyImage>>;

  /// Leaves these images in the buffer, one after another. Those that it has already are copied on the
  /// device.
  void update(Images images, BufferPointer& texels, BufferEditor& editor);

  /// Since it was made.
  size_t uploaded_texels() const { return uploaded_texels_; }

 private:
  Images images_;
  size_t uploaded_texels_ = 0;
};

}  // namespace raykiln
