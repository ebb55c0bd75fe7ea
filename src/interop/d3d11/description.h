#pragma once

#include <d3d11.h>
#include <wrl/client.h>

#include <variant>

#include "compute/texture.h"

namespace raykiln::interop::d3d11 {

using Microsoft::WRL::ComPtr;

void check(HRESULT result, const char* call);

/// A DXGI format, and how a device holds it.
struct Format {
  DXGI_FORMAT name;
  int channels;
  compute::ChannelType type;
  bool is_shareable = true;
  bool is_bgra = false;
};

/// What Direct3D knows of a buffer or a texture.
class Description {
 public:
  explicit Description(ID3D11Resource* resource);

  /// 0 for a buffer.
  int dimensions() const { return int(fields_.index()); }
  /// A buffer counts as one element.
  ivec3 size() const;
  size_t row_bytes() const;
  D3D11_USAGE usage() const;
  /// Of a texture. Throws if kernels cannot use it.
  const Format& format() const;

  /// For copies of subresource 0 to and from the host.
  Description for_staging() const;
  /// The same kind of resource, with a few elements.
  Description tiny() const;
  ComPtr<ID3D11Resource> create(ID3D11Device* device) const;

 private:
  void keep_first_subresource();

  std::variant<D3D11_BUFFER_DESC, D3D11_TEXTURE1D_DESC, D3D11_TEXTURE2D_DESC, D3D11_TEXTURE3D_DESC> fields_;
};

}  // namespace raykiln::interop::d3d11
