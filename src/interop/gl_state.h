#pragma once

#include <array>

#include "interop/gl_functions.h"

// Guards that change GL's state for a scope, and put back what the program had.
namespace raykiln::interop {

class ScopedTextureBinding {
 public:
  /// On the active texture unit.
  ScopedTextureBinding(GLenum target, GLuint name) : target_(target), before_(bound()) {
    gl_.BindTexture(target, name);
  }
  ScopedTextureBinding(const ScopedTextureBinding&) = delete;
  ScopedTextureBinding& operator=(const ScopedTextureBinding&) = delete;
  ~ScopedTextureBinding() { gl_.BindTexture(target_, before_); }

  GLuint bound() const {
    return gl_.integer(target_ == GL_TEXTURE_1D   ? GL_TEXTURE_BINDING_1D
                       : target_ == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D
                                                  : GL_TEXTURE_BINDING_3D);
  }

 private:
  const GlFunctions& gl_ = gl();
  GLenum target_;
  GLuint before_;
};

class ScopedBufferBinding {
 public:
  /// `query` names the target's binding. For the two copy targets, that is the target itself.
  ScopedBufferBinding(GLenum target, GLenum query, GLuint name)
      : target_(target), before_(gl_.integer(query)) {
    gl_.BindBuffer(target, name);
  }
  ScopedBufferBinding(const ScopedBufferBinding&) = delete;
  ScopedBufferBinding& operator=(const ScopedBufferBinding&) = delete;
  ~ScopedBufferBinding() { gl_.BindBuffer(target_, before_); }

 private:
  const GlFunctions& gl_ = gl();
  GLenum target_;
  GLuint before_;
};

/// Makes texels travel to and from host memory with no padding, offset or swapping.
class ScopedTightPixels {
 public:
  ScopedTightPixels() {
    for (size_t i = 0; i < settings.size(); ++i) {
      before_[i] = gl_.integer(settings[i]);
      gl_.PixelStorei(settings[i], settings[i] == GL_PACK_ALIGNMENT || settings[i] == GL_UNPACK_ALIGNMENT);
    }
  }
  ScopedTightPixels(const ScopedTightPixels&) = delete;
  ScopedTightPixels& operator=(const ScopedTightPixels&) = delete;
  ~ScopedTightPixels() {
    for (size_t i = 0; i < settings.size(); ++i) gl_.PixelStorei(settings[i], before_[i]);
  }

 private:
  static constexpr std::array<GLenum, 14> settings{
      GL_PACK_ALIGNMENT,     GL_PACK_ROW_LENGTH,     GL_PACK_IMAGE_HEIGHT,  GL_PACK_SKIP_PIXELS,
      GL_PACK_SKIP_ROWS,     GL_PACK_SKIP_IMAGES,    GL_PACK_SWAP_BYTES,    GL_UNPACK_ALIGNMENT,
      GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
      GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};

  const GlFunctions& gl_ = gl();
  ScopedBufferBinding pack_{GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0};
  ScopedBufferBinding unpack_{GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 0};
  std::array<GLint, settings.size()> before_{};
};

}  // namespace raykiln::interop
