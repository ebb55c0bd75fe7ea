#pragma once

#include <cstdint>

#include "compute/texture.h"

namespace raykiln::compute {

/// A graphics API's context, as opaque handles.
struct GraphicsContext {
  enum class Api { opengl_glx, opengl_egl };

  Api api = Api::opengl_glx;
  void* display = nullptr;
  void* context = nullptr;
};

struct GraphicsTexture {
  uint64_t handle = 0;
  TextureShape shape;
  bool writable = false;  ///< By kernels.
};

struct GraphicsBuffer {
  uint64_t handle = 0;
  size_t bytes = 0;
};

/// A graphics API's Texture or Buffer that a device can borrow. It must go before the object itself does.
template <class Resource>
class Imported {
 public:
  virtual ~Imported() = default;

  /// Whether the graphics API must finish its work before `acquire`; otherwise the driver orders the two.
  virtual bool needs_graphics_finish() const = 0;
  /// Always the same object, so it may stay bound to a kernel; but only until `release` may it be used.
  virtual Resource& acquire() = 0;
  /// Later drawing sees all that was queued. A failure here shows in the device's next call.
  virtual void release() noexcept = 0;
};

}  // namespace raykiln::compute
