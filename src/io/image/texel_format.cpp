#include "io/image/texel_format.h"

#include <algorithm>
#include <sstream>

namespace raykiln {
namespace {

struct NumberedFormat {
  TexelFormat::Coding coding;
  const char* layout;  ///< Channels and their bits, from the lowest on. X is anything else.
  std::array<uint32_t, 4> vulkan, dxgi;
};

std::optional<TexelFormat> find_texel_format(uint32_t number,
                                             std::array<uint32_t, 4> NumberedFormat::*numbers) {
  using enum TexelFormat::Coding;
  // A format's sRGB and typeless twins share its row, since the use decides how integers are encoded.
  static constexpr NumberedFormat formats[] = {{unorm, "R8", {9, 15}, {60, 61}},
                                               {unorm, "A8", {}, {65}},
                                               {unorm, "R8G8", {16, 22}, {48, 49}},
                                               {unorm, "R8G8B8", {23, 29}, {}},
                                               {unorm, "B8G8R8", {30, 36}, {}},
                                               {unorm, "R8G8B8A8", {37, 43, 51, 57}, {27, 28, 29}},
                                               {unorm, "B8G8R8A8", {44, 50}, {87, 90, 91}},
                                               {unorm, "B8G8R8X8", {}, {88, 92, 93}},
                                               {unorm, "A4B4G4R4", {2}, {191}},
                                               {unorm, "B4G4R4A4", {}, {115}},
                                               {unorm, "B5G6R5", {4}, {85}},
                                               {unorm, "R5G6B5", {5}, {}},
                                               {unorm, "A1B5G5R5", {6}, {}},
                                               {unorm, "B5G5R5A1", {8}, {86}},
                                               {unorm, "B10G10R10A2", {58}, {}},
                                               {unorm, "R10G10B10A2", {64}, {24}},
                                               {unorm, "R16", {70}, {56}},
                                               {unorm, "R16G16", {77}, {35}},
                                               {unorm, "R16G16B16", {84}, {}},
                                               {unorm, "R16G16B16A16", {91}, {11}},
                                               {snorm, "R8", {10}, {63}},
                                               {snorm, "R8G8", {17}, {51}},
                                               {snorm, "R8G8B8A8", {38}, {31}},
                                               {snorm, "R16", {71}, {58}},
                                               {snorm, "R16G16", {78}, {37}},
                                               {snorm, "R16G16B16A16", {92}, {13}},
                                               {floats, "R16", {76}, {54}},
                                               {floats, "R16G16", {83}, {34}},
                                               {floats, "R16G16B16", {90}, {}},
                                               {floats, "R16G16B16A16", {97}, {10}},
                                               {floats, "R32", {100}, {41}},
                                               {floats, "R32G32", {103}, {16}},
                                               {floats, "R32G32B32", {106}, {6}},
                                               {floats, "R32G32B32A32", {109}, {2}},
                                               {floats, "R11G11B10", {122}, {26}},
                                               {shared_exponent, "R9G9B9X5", {123}, {67}},
                                               {bc1_opaque, "X64", {131, 132}, {}},
                                               {bc1, "X64", {133, 134}, {70, 71, 72}},
                                               {bc2, "X128", {135, 136}, {73, 74, 75}},
                                               {bc3, "X128", {137, 138}, {76, 77, 78}},
                                               {bc4, "X64", {139}, {79, 80}},
                                               {bc4_signed, "X64", {140}, {81}},
                                               {bc5, "X128", {141}, {82, 83}},
                                               {bc5_signed, "X128", {142}, {84}},
                                               {bc6h, "X128", {143}, {94, 95}},
                                               {bc6h_signed, "X128", {144}, {96}},
                                               {bc7, "X128", {145, 146}, {97, 98, 99}}};
  const NumberedFormat* found = std::ranges::find_if(
      formats, [&](const NumberedFormat& row) { return std::ranges::count(row.*numbers, number) > 0; });
  if (number == 0 || found == std::end(formats)) return {};

  TexelFormat format{found->coding};
  std::istringstream layout(found->layout);
  int offset = 0, bits = 0;
  for (char channel = 0; layout >> channel >> bits; offset += bits)
    if (channel != 'X') format.fields[std::string_view("RGBA").find(channel)] = {offset, bits};
  format.bytes = offset / 8;
  return format;
}

}  // namespace

size_t TexelFormat::bytes_for(ivec2 size) const {
  const ivec2 count = has_blocks() ? (size + 3) / 4 : size;
  return size_t(count.x) * count.y * bytes;
}

std::optional<TexelFormat> format_from_vulkan(uint32_t vk_format) {
  return find_texel_format(vk_format, &NumberedFormat::vulkan);
}

std::optional<TexelFormat> format_from_dxgi(uint32_t dxgi_format) {
  return find_texel_format(dxgi_format, &NumberedFormat::dxgi);
}

}  // namespace raykiln
