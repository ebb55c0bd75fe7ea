#pragma once

#include <d3d11.h>
#include <raykiln/d3d11.h>
#include <wrl/client.h>

#include <numeric>

#include "library/fixture.h"
#include "support/programs.h"

namespace host {

using Microsoft::WRL::ComPtr;

/// Loads the stand-in drivers before the library looks for the system's. The one for OpenCL passes all on to
/// that, and shares only while RAYKILN_TEST_SUFFIX is set. This gives the calls that either has had since the
/// last time.
inline std::string take_calls() {
  std::string calls;
  for (const char* file : {"sharing-opencl/OpenCL.dll", "sharing-cuda/nvcuda.dll"}) {
    void* library = raykiln::platform::open_library(raykiln::beside_this_program(file));
    if (!library) throw std::runtime_error(file + (": " + raykiln::platform::library_failure()));
    calls += reinterpret_cast<const char* (*)()>(raykiln::platform::find_symbol(library, "take_calls"))();
  }
  return calls;
}

/// A Direct3D device, and the host's own way to its resources.
class Direct3d {
 public:
  Direct3d() {
    take_calls();
    check(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                            &device, nullptr, &context));
  }

  ComPtr<ID3D11Buffer> make_buffer(const std::vector<int>& items,
                                   D3D11_USAGE usage = D3D11_USAGE_DEFAULT) const {
    const D3D11_BUFFER_DESC kind{UINT(items.size() * sizeof(int)), usage, D3D11_BIND_VERTEX_BUFFER,
                                 UINT(usage == D3D11_USAGE_DYNAMIC ? D3D11_CPU_ACCESS_WRITE : 0)};
    const D3D11_SUBRESOURCE_DATA contents{items.data()};
    ComPtr<ID3D11Buffer> buffer;
    check(device->CreateBuffer(&kind, &contents, &buffer));
    return buffer;
  }

  std::vector<int> contents_of(ID3D11Buffer* buffer) const {
    D3D11_BUFFER_DESC kind{};
    buffer->GetDesc(&kind);
    kind = {kind.ByteWidth, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ};
    ComPtr<ID3D11Buffer> staging;
    check(device->CreateBuffer(&kind, nullptr, &staging));
    return staged<int>(buffer, staging.Get(), {int(kind.ByteWidth / sizeof(int))});
  }

  /// It has two mip levels. `texels` are for the first, without padding.
  ComPtr<ID3D11Resource> make_texture(int dimensions, Size size, DXGI_FORMAT format,
                                      const void* texels = nullptr, UINT texel_bytes = 0,
                                      D3D11_USAGE usage = D3D11_USAGE_DEFAULT) const {
    const bool is_staging = usage == D3D11_USAGE_STAGING;
    const UINT x = size.x, y = size.y, z = size.z, binding = is_staging ? 0 : D3D11_BIND_SHADER_RESOURCE,
               access = is_staging ? D3D11_CPU_ACCESS_READ : 0;
    const D3D11_TEXTURE1D_DESC line{x, 2, 1, format, usage, binding, access};
    const D3D11_TEXTURE2D_DESC plane{x, y, 2, 1, format, {1, 0}, usage, binding, access};
    const D3D11_TEXTURE3D_DESC volume{x, y, z, 2, format, usage, binding, access};
    ComPtr<ID3D11Resource> texture;
    void* made = texture.GetAddressOf();
    check(dimensions == 1 ? device->CreateTexture1D(&line, nullptr, static_cast<ID3D11Texture1D**>(made))
          : dimensions == 2
              ? device->CreateTexture2D(&plane, nullptr, static_cast<ID3D11Texture2D**>(made))
              : device->CreateTexture3D(&volume, nullptr, static_cast<ID3D11Texture3D**>(made)));
    if (texels)
      context->UpdateSubresource(texture.Get(), 0, nullptr, texels, x * texel_bytes, x * y * texel_bytes);
    return texture;
  }

  template <class Texel>
  std::vector<Texel> contents_of(ID3D11Resource* texture, int dimensions, Size size,
                                 DXGI_FORMAT format) const {
    return staged<Texel>(texture,
                         make_texture(dimensions, size, format, nullptr, 0, D3D11_USAGE_STAGING).Get(), size);
  }

  ComPtr<ID3D11Device> device;
  ComPtr<ID3D11DeviceContext> context;

 private:
  static void check(HRESULT result) {
    if (FAILED(result)) throw std::runtime_error("Direct3D failed with " + std::to_string(result));
  }

  template <class Item>
  std::vector<Item> staged(ID3D11Resource* resource, ID3D11Resource* staging, Size size) const {
    context->CopyResource(staging, resource);
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(context->Map(staging, 0, D3D11_MAP_READ, 0, &mapped));
    std::vector<Item> items;
    for (int z = 0; z < size.z; ++z)
      for (int y = 0; y < size.y; ++y) {
        const auto* row = reinterpret_cast<Item*>(static_cast<char*>(mapped.pData) + z * mapped.DepthPitch +
                                                  y * mapped.RowPitch);
        items.insert(items.end(), row, row + size.x);
      }
    context->Unmap(staging, 0);
    return items;
  }
};

/// The parameter is the way to share: "copy" for none, "KHR", "NV" or "cuda".
class Sharing : public testing::TestWithParam<std::string> {
 protected:
  static bool shares() { return GetParam() != "copy"; }
  static bool is_cuda() { return GetParam() == "cuda"; }

  Device open() const { return d3d11::open_device(direct3d.device.Get(), is_cuda() ? "cuda" : "cpu"); }

  /// Adds 1 to the first integer, which is all that the stand-in for CUDA can do.
  static Kernel counter(Device& device) {
    return device
        .build_source("#include <compat/prelude.h>\nkernel void count(global int* items) { ++*items; }")
        .kernel("count");
  }

  const raykiln::ScopedVariable suffix{"RAYKILN_TEST_SUFFIX", GetParam()};
  Direct3d direct3d;
};

inline const auto by_parameter = [](const auto& test) { return test.param; };

}  // namespace host
