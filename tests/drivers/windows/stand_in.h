#pragma once

// What the two stand-in drivers that share Direct3D's resources have in common. They really move the bytes,
// as a resource is acquired and as it is released. So a call that is missing or out of order shows in the
// values.

#include <d3d11.h>
#include <wrl/client.h>

#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace stand_in {

using Microsoft::WRL::ComPtr;

inline std::string calls;

inline void note(const char* call) { calls += calls.empty() ? call : std::string(" ") + call; }

inline bool has_fault(const std::string& fault) {
  char value[64] = "";
  GetEnvironmentVariableA("RAYKILN_TEST_FAULT", value, sizeof(value));
  return fault == value;
}

/// Subresource 0 of a buffer, or of a 2D or 3D texture of RGBA floats or bytes.
class Resource {
 public:
  explicit Resource(ID3D11Resource* resource) : resource_(resource) {
    resource->GetDevice(&device);
    device->GetImmediateContext(&context_);
    D3D11_RESOURCE_DIMENSION kind{};
    resource->GetType(&kind);
    if (kind == D3D11_RESOURCE_DIMENSION_BUFFER) stage<D3D11_BUFFER_DESC>(&ID3D11Device::CreateBuffer);
    if (kind == D3D11_RESOURCE_DIMENSION_TEXTURE2D)
      stage<D3D11_TEXTURE2D_DESC>(&ID3D11Device::CreateTexture2D);
    if (kind == D3D11_RESOURCE_DIMENSION_TEXTURE3D)
      stage<D3D11_TEXTURE3D_DESC>(&ID3D11Device::CreateTexture3D);
    bytes.resize(size[0] * texel_bytes * size[1] * size[2]);
  }

  void fetch() {
    if (has_fault("deaf")) return;
    context_->CopyResource(staging_.Get(), resource_.Get());
    D3D11_MAPPED_SUBRESOURCE mapped{};
    context_->Map(staging_.Get(), 0, D3D11_MAP_READ, 0, &mapped);
    const size_t row = size[0] * texel_bytes;
    for (size_t i = 0; i < size[1] * size[2]; ++i)
      std::memcpy(
          &bytes[i * row],
          static_cast<char*>(mapped.pData) + i % size[1] * mapped.RowPitch + i / size[1] * mapped.DepthPitch,
          row);
    context_->Unmap(staging_.Get(), 0);
  }

  void store() {
    const auto row = UINT(size[0] * texel_bytes);
    if (!has_fault("mute"))
      context_->UpdateSubresource(resource_.Get(), 0, nullptr, bytes.data(), row, UINT(row * size[1]));
  }

  ComPtr<ID3D11Device> device;
  size_t size[3] = {1, 1, 1}, texel_bytes = 1;
  std::vector<char> bytes;
  bool is_acquired = false;

 private:
  template <class Fields, class Interface>
  void stage(HRESULT (ID3D11Device::*create)(const Fields*, const D3D11_SUBRESOURCE_DATA*, Interface**)) {
    Fields fields{};
    static_cast<Interface*>(resource_.Get())->GetDesc(&fields);
    if constexpr (requires { fields.ByteWidth; }) {
      size[0] = fields.ByteWidth;
    } else {
      size[0] = fields.Width, size[1] = fields.Height;
      texel_bytes = fields.Format == DXGI_FORMAT_R32G32B32A32_FLOAT ? 16 : 4;
    }
    if constexpr (requires { fields.Depth; }) size[2] = fields.Depth;
    fields.Usage = D3D11_USAGE_STAGING;
    fields.BindFlags = 0;
    fields.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ComPtr<Interface> made;
    (device.Get()->*create)(&fields, nullptr, &made);
    staging_ = made.Get();
  }

  ComPtr<ID3D11Resource> resource_, staging_;
  ComPtr<ID3D11DeviceContext> context_;
};

}  // namespace stand_in

/// The calls since the last time.
extern "C" const char* take_calls() {
  static std::string taken;
  taken = std::exchange(stand_in::calls, {});
  return taken.c_str();
}
