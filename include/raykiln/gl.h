#pragma once

// raykiln::gl lets kernels use the program's own OpenGL textures and buffers. They work on the same memory
// where the drivers allow, and otherwise on a copy, with the same results.
//
//     raykiln::compute::Device device = raykiln::gl::open_device();
//     raykiln::gl::Texture frame(device, GL_TEXTURE_2D, name, raykiln::compute::Access::write);
//     {
//       const auto acquired = frame.acquire();
//       kernel.set("frame", *acquired);
//       device.launch(kernel, {.threads = acquired->size()});
//     }
//     // GL may draw it now.
//
// Context: desktop OpenGL 3.1 or later, from GLX, EGL or WGL, with any loader or none. The context that was
// current when an object was made must be current whenever it is used, or that is an Error. If it is not
// current when the object is destroyed, the driver's part is leaked, since freeing that could crash.
//
// GL's state: bindings, pixel-store settings and the objects' own parameters are left as they were.

#include "raykiln/acquired.h"

namespace raykiln_v1::detail {
struct GlTextureState;
struct GlBufferState;
}  // namespace raykiln_v1::detail

namespace raykiln_v1::gl {

/// As compute::Device's constructor, but for the current context. An OpenCL device can share only if it was
/// opened in this way.
compute::Device open_device(std::string_view choice = "auto", std::optional<compute::Api> api = std::nullopt);

using raykiln_v1::Acquired;

/// Level 0 of a texture, whose row 0 is the kernel's row 0. The program still owns it, and deletes it after
/// this is gone. To give it another size or format, destroy this first and make a new one afterwards.
class Texture : public detail::Handle<detail::GlTextureState> {
 public:
  /// `target` is GL_TEXTURE_1D, _2D or _3D. The texture has its storage already, in one of compute::Format's
  /// formats. Others are always copied: RG, RGB and sRGB formats as RGBA, undecoded, and R16F as R32F.
  ///
  /// `access` is what kernels do, and saves copies. With `write`, they do not see what GL changes from now
  /// on, and may overwrite it. With `read`, binding it as an image to write is an Error.
  Texture(const compute::Device& device, unsigned target, unsigned name,
          compute::Access access = compute::Access::read_write);

  bool is_shared() const;
  /// Why it is copied instead; empty if it is shared.
  std::string copy_reason() const;

  /// It is an Error if it is acquired already, or if GL has deleted, resized or reformatted it.
  [[nodiscard]] Acquired<compute::Texture> acquire();
};

/// All of a buffer of any kind, on the same terms as a Texture. GL must not have it mapped.
class Buffer : public detail::Handle<detail::GlBufferState> {
 public:
  /// With Access::read, kernels must not write it.
  Buffer(const compute::Device& device, unsigned name, compute::Access access = compute::Access::read_write);

  bool is_shared() const;
  std::string copy_reason() const;

  [[nodiscard]] Acquired<compute::Buffer> acquire();
};

}  // namespace raykiln_v1::gl
