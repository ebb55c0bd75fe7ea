#pragma once

// raykiln::d3d11 lets kernels use the program's own Direct3D 11 buffers and textures, on Windows. They work
// on the same memory where the drivers allow, and otherwise on a copy, with the same results.
//
//     raykiln::compute::Device device = raykiln::d3d11::open_device(direct3d);
//     raykiln::d3d11::Buffer vertices(device, vertex_buffer);
//     {
//       const auto acquired = vertices.acquire();
//       kernel.set("vertices", *acquired);
//       device.launch(kernel, {.threads = {count}});
//     }
//     // Direct3D may draw them now.
//
// Threads: every call, and the end of every guard, uses the immediate context, so no other thread may use
// that meanwhile. Its bindings are left as they were.
//
// Each object holds a reference to its resource.

#include "raykiln/acquired.h"

struct ID3D11Buffer;
struct ID3D11Device;
struct ID3D11Resource;

namespace raykiln_v1::detail {
struct D3d11TextureState;
struct D3d11BufferState;
}  // namespace raykiln_v1::detail

namespace raykiln_v1::d3d11 {

using raykiln_v1::Acquired;

/// As compute::Device's constructor. An OpenCL device can share only if it was opened in this way.
compute::Device open_device(ID3D11Device* direct3d, std::string_view choice = "auto",
                            std::optional<compute::Api> api = std::nullopt);

/// Subresource 0 of a 1D, 2D or 3D texture, whose top row is the kernel's row 0.
class Texture : public detail::Handle<detail::D3d11TextureState> {
 public:
  /// Its format is R32G32B32A32_FLOAT, R16G16B16A16_FLOAT, R8G8B8A8_UNORM, R32_FLOAT or R8_UNORM.
  /// B8G8R8A8_UNORM and the two sRGB formats are always copied, as RGBA and undecoded. So is a 1D texture,
  /// and any resource whose usage is not D3D11_USAGE_DEFAULT.
  ///
  /// `access` is what kernels do, and saves copies. With `write`, they do not see what Direct3D changes from
  /// now on, and may overwrite it. An immutable resource needs `read`.
  Texture(const compute::Device& device, ID3D11Resource* texture,
          compute::Access access = compute::Access::read_write);

  bool is_shared() const;
  /// Why it is copied instead; empty if it is shared.
  std::string copy_reason() const;

  /// It is an Error if it is acquired already.
  [[nodiscard]] Acquired<compute::Texture> acquire();
};

/// All of a buffer of any kind, on the same terms as a Texture.
class Buffer : public detail::Handle<detail::D3d11BufferState> {
 public:
  /// With Access::read, kernels must not write it.
  Buffer(const compute::Device& device, ID3D11Buffer* buffer,
         compute::Access access = compute::Access::read_write);

  bool is_shared() const;
  std::string copy_reason() const;

  [[nodiscard]] Acquired<compute::Buffer> acquire();

  /// Replaces some of it from the host, for Direct3D and for kernels alike, whatever the access. It is an
  /// Error while the buffer is acquired, or if the range does not fit.
  void update_bytes(std::span<const std::byte> source, size_t offset);
  template <detail::PlainItems Range>
  void update(const Range& vertices, size_t first_vertex) {
    const size_t size = sizeof(std::ranges::range_value_t<Range>);
    update_bytes(std::as_bytes(std::span(vertices)),
                 first_vertex > SIZE_MAX / size ? SIZE_MAX : first_vertex * size);
  }
};

}  // namespace raykiln_v1::d3d11
