#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "io/image/picture.h"

// The GPU's texture formats, which DDS and KTX2 files hold.
namespace raykiln {

struct TexelFormat {
  enum class Coding {
    unorm,
    snorm,
    floats,
    shared_exponent,
    // The rest are blocks of 4 x 4 texels.
    bc1_opaque,
    bc1,
    bc2,
    bc3,
    bc4,
    bc4_signed,
    bc5,
    bc5_signed,
    bc6h,
    bc6h_signed,
    bc7,
    uastc
  };
  struct Field {
    int offset = 0, bits = 0;  ///< Within the texel.
  };

  Coding coding = Coding::unorm;
  int bytes = 0;                  ///< Of a texel or a block.
  std::array<Field, 4> fields{};  ///< Red to alpha. Red alone is grey.

  bool has_blocks() const { return coding >= Coding::bc1_opaque; }
  size_t bytes_for(ivec2 size) const;
};

std::optional<TexelFormat> format_from_vulkan(uint32_t vk_format);
std::optional<TexelFormat> format_from_dxgi(uint32_t dxgi_format);

/// `bytes` must hold `format.bytes_for(size)`. Signed integers become unsigned, as in a normal map.
Picture decode_texels(std::string_view bytes, const TexelFormat& format, ivec2 size);

}  // namespace raykiln
