#include "interop/d3d11/description.h"

#include "compute/errors.h"

namespace raykiln::interop::d3d11 {
namespace {

using compute::ChannelType;

constexpr Format dxgi_formats[] = {{DXGI_FORMAT_R32G32B32A32_FLOAT, 4, ChannelType::float32},
                                   {DXGI_FORMAT_R16G16B16A16_FLOAT, 4, ChannelType::float16},
                                   {DXGI_FORMAT_R8G8B8A8_UNORM, 4, ChannelType::unorm8},
                                   {DXGI_FORMAT_R32_FLOAT, 1, ChannelType::float32},
                                   {DXGI_FORMAT_R8_UNORM, 1, ChannelType::unorm8},
                                   {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, 4, ChannelType::unorm8, false},
                                   {DXGI_FORMAT_B8G8R8A8_UNORM, 4, ChannelType::unorm8, false, true},
                                   {DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, 4, ChannelType::unorm8, false, true}};

template <class Interface, class Fields>
Fields fields_of(ID3D11Resource* resource) {
  Fields fields{};
  static_cast<Interface*>(resource)->GetDesc(&fields);
  return fields;
}

template <class Interface, class Fields>
ComPtr<ID3D11Resource> create_by(ID3D11Device* device,
                                 HRESULT (ID3D11Device::*create)(const Fields*, const D3D11_SUBRESOURCE_DATA*,
                                                                 Interface**),
                                 const Fields& fields) {
  ComPtr<Interface> made;
  check((device->*create)(&fields, nullptr, &made), "creating a resource");
  return made.Get();
}

}  // namespace

void check(HRESULT result, const char* call) {
  if (result == E_OUTOFMEMORY) throw compute::OutOfMemory("Direct3D is out of memory in {}", call);
  if (result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET)
    throw Error("the Direct3D device is lost, and must be made anew");
  if (FAILED(result)) throw Error("Direct3D failed in {} ({:#x})", call, uint32_t(result));
}

Description::Description(ID3D11Resource* resource) {
  D3D11_RESOURCE_DIMENSION kind{};
  resource->GetType(&kind);
  if (kind == D3D11_RESOURCE_DIMENSION_BUFFER) fields_ = fields_of<ID3D11Buffer, D3D11_BUFFER_DESC>(resource);
  if (kind == D3D11_RESOURCE_DIMENSION_TEXTURE1D)
    fields_ = fields_of<ID3D11Texture1D, D3D11_TEXTURE1D_DESC>(resource);
  if (kind == D3D11_RESOURCE_DIMENSION_TEXTURE2D)
    fields_ = fields_of<ID3D11Texture2D, D3D11_TEXTURE2D_DESC>(resource);
  if (kind == D3D11_RESOURCE_DIMENSION_TEXTURE3D)
    fields_ = fields_of<ID3D11Texture3D, D3D11_TEXTURE3D_DESC>(resource);
}

ivec3 Description::size() const {
  ivec3 size(1);
  std::visit(
      [&](const auto& fields) {
        if constexpr (requires { fields.Width; }) size.x = int(fields.Width);
        if constexpr (requires { fields.Height; }) size.y = int(fields.Height);
        if constexpr (requires { fields.Depth; }) size.z = int(fields.Depth);
      },
      fields_);
  return size;
}

size_t Description::row_bytes() const {
  if (const auto* buffer = std::get_if<D3D11_BUFFER_DESC>(&fields_)) return buffer->ByteWidth;
  return size().x * compute::TextureShape{.channels = format().channels, .type = format().type}.texel_bytes();
}

D3D11_USAGE Description::usage() const {
  return std::visit([](const auto& fields) { return fields.Usage; }, fields_);
}

const Format& Description::format() const {
  if (const auto* plane = std::get_if<D3D11_TEXTURE2D_DESC>(&fields_); plane && plane->SampleDesc.Count > 1)
    throw Error("a multisampled texture cannot be used; resolve it into another first");
  DXGI_FORMAT name = DXGI_FORMAT_UNKNOWN;
  std::visit(
      [&](const auto& fields) {
        if constexpr (requires { fields.Format; }) name = fields.Format;
      },
      fields_);
  for (const Format& format : dxgi_formats)
    if (format.name == name) return format;
  throw Error(
      "a texture of DXGI format {} cannot be used: take one such as DXGI_FORMAT_R8G8B8A8_UNORM or "
      "DXGI_FORMAT_R32G32B32A32_FLOAT",
      int(name));
}

void Description::keep_first_subresource() {
  std::visit(
      [](auto& fields) {
        fields.MiscFlags = 0;
        if constexpr (requires { fields.StructureByteStride; }) fields.StructureByteStride = 0;
        if constexpr (requires { fields.MipLevels; }) fields.MipLevels = 1;
        if constexpr (requires { fields.ArraySize; }) fields.ArraySize = 1;
      },
      fields_);
}

Description Description::for_staging() const {
  Description staging = *this;
  staging.keep_first_subresource();
  std::visit(
      [](auto& fields) {
        fields.Usage = D3D11_USAGE_STAGING;
        fields.BindFlags = 0;
        fields.CPUAccessFlags = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE;
      },
      staging.fields_);
  return staging;
}

Description Description::tiny() const {
  Description tiny = *this;
  tiny.keep_first_subresource();
  std::visit(
      [](auto& fields) {
        if constexpr (requires { fields.ByteWidth; }) fields.ByteWidth = 64;
        if constexpr (requires { fields.Width; }) fields.Width = 4;
        if constexpr (requires { fields.Height; }) fields.Height = 3;
        if constexpr (requires { fields.Depth; }) fields.Depth = 2;
      },
      tiny.fields_);
  return tiny;
}

ComPtr<ID3D11Resource> Description::create(ID3D11Device* device) const {
  switch (dimensions()) {
    case 0:
      return create_by(device, &ID3D11Device::CreateBuffer, std::get<0>(fields_));
    case 1:
      return create_by(device, &ID3D11Device::CreateTexture1D, std::get<1>(fields_));
    case 2:
      return create_by(device, &ID3D11Device::CreateTexture2D, std::get<2>(fields_));
    default:
      return create_by(device, &ID3D11Device::CreateTexture3D, std::get<3>(fields_));
  }
}

}  // namespace raykiln::interop::d3d11
