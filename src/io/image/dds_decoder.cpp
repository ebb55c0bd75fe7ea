// DirectDraw Surface, with the old header or that of Direct3D 10.
#include <algorithm>
#include <bit>
#include <map>

#include "io/image/byte_reader.h"
#include "io/image/pixels.h"
#include "io/image/texel_format.h"

namespace raykiln {
namespace {

struct DdsHeader {
  static constexpr uint32_t has_levels = 0x20000, is_cube = 0x200, cube_faces = 0xFC00, is_volume = 0x200000;
  // The pixel format's flags.
  static constexpr uint32_t has_alpha = 0x3, has_code = 0x4, is_rgb = 0x40, is_grey = 0x20000,
                            is_signed = 0x80000;

  uint32_t signature, size, flags, height, width, pitch, depth, levels, reserved[11];
  uint32_t format_size, format_flags;
  char code[4];
  uint32_t texel_bits, masks[4];
  uint32_t capabilities, shape, unused[3];
};

struct DdsExtension {
  static constexpr uint32_t is_cube = 0x4, premultiplied_alpha = 2, opaque_alpha = 3;

  uint32_t dxgi_format, dimension, flags, layers, alpha_mode;
};

std::optional<TexelFormat> format_from_dds_code(std::string_view code) {
  // Direct3D 9's numbers count as codes of one character.
  static const std::map<std::string_view, uint32_t> dxgi_formats{
      {"DXT1", 71}, {"DXT2", 74}, {"DXT3", 74}, {"DXT4", 77}, {"DXT5", 77}, {"RXGB", 77}, {"ATI1", 80},
      {"BC4U", 80}, {"BC4S", 81}, {"ATI2", 83}, {"BC5U", 83}, {"BC5S", 84}, {"\x24", 11}, {"\x6E", 13},
      {"\x6F", 54}, {"\x70", 34}, {"\x71", 10}, {"\x72", 41}, {"\x73", 16}, {"\x74", 2}};
  const auto found = dxgi_formats.find(code.substr(0, code.find('\0')));
  return found == dxgi_formats.end() ? std::nullopt : format_from_dxgi(found->second);
}

std::optional<TexelFormat> format_from_dds_masks(const DdsHeader& header) {
  const uint32_t flags = header.format_flags;
  const bool has_color = flags & (DdsHeader::is_rgb | DdsHeader::is_signed),
             has_alpha = flags & DdsHeader::has_alpha;
  if (header.texel_bits % 8 != 0 || header.texel_bits < 8 || header.texel_bits > 32) return {};
  const int bits = int(header.texel_bits);
  TexelFormat format{flags & DdsHeader::is_signed ? TexelFormat::Coding::snorm : TexelFormat::Coding::unorm,
                     bits / 8};
  if (flags & DdsHeader::is_grey) {
    // Programs disagree on the masks of these, but not on the layout.
    format.fields[0] = {0, has_alpha ? bits / 2 : bits};
    if (has_alpha) format.fields[3] = {bits / 2, bits / 2};
    return format;
  }
  if (!has_color && !has_alpha) return {};
  for (int channel = 0; channel < 4; ++channel) {
    const uint32_t mask = header.masks[channel];
    if (mask == 0 || !(channel < 3 ? has_color : has_alpha)) continue;
    const TexelFormat::Field field{std::countr_zero(mask), std::popcount(mask)};
    if (field.offset + field.bits > bits || (flags & DdsHeader::is_signed && field.bits < 2)) return {};
    format.fields[channel] = field;
  }
  return format;
}

class DdsReader : ByteReader {
 public:
  DdsReader(std::string_view bytes, std::string_view name)
      : ByteReader(bytes, name), header_(next<DdsHeader>()) {
    if (header_.format_flags & DdsHeader::has_code) code_ = {header_.code, 4};
    if (code_ == "DX10") extension_ = next<DdsExtension>();
  }

  Picture read() {
    check_image_size(header_.width, header_.height, name_);
    const ivec2 size(header_.width, header_.height);
    const TexelFormat format = texel_format();
    const uint32_t depth = header_.shape & DdsHeader::is_volume ? std::max(header_.depth, 1u) : 1;
    const int faces = extension_.flags & DdsExtension::is_cube ? 6
                      : header_.shape & DdsHeader::is_cube
                          ? std::popcount(header_.shape & DdsHeader::cube_faces)
                          : 1;
    const double layers = double(std::max(faces, 1)) * std::max(extension_.layers, 1u);
    const uint32_t levels = std::clamp<uint32_t>(header_.flags & DdsHeader::has_levels ? header_.levels : 1,
                                                 1, std::bit_width(std::max(header_.width, header_.height)));
    double bytes = 0;
    for (uint32_t level = 0; level < levels; ++level)
      bytes += double(format.bytes_for(max(size >> int(level), 1))) * std::max(depth >> level, 1u) * layers;
    if (bytes > double(rest_.size())) throw CutOffError(name_);

    Picture picture = decode_texels(rest_, format, size);
    const uint32_t alpha_mode = extension_.alpha_mode & 7;
    if (code_ == "DXT2" || code_ == "DXT4" || alpha_mode == DdsExtension::premultiplied_alpha)
      change_pixels(picture.image, unpremultiplied);
    if (alpha_mode == DdsExtension::opaque_alpha)
      change_pixels(picture.image, [](vec4 texel) { return vec4(vec3(texel), 1); });
    if (layers * depth > 1) picture.warnings.emplace_back(first_image_warning);
    return picture;
  }

 private:
  TexelFormat texel_format() const {
    const std::optional<TexelFormat> format = code_ == "DX10" ? format_from_dxgi(extension_.dxgi_format)
                                              : code_.empty() ? format_from_dds_masks(header_)
                                                              : format_from_dds_code(code_);
    if (format) return *format;
    throw Error("{}: its format, {}, is not supported; save it as BC1 to BC7 or as plain RGBA", name_,
                code_ == "DX10" ? fmt::format("DXGI {}", extension_.dxgi_format)
                : code_.empty() ? fmt::format("of {} bits a texel", header_.texel_bits)
                                : std::string(code_.substr(0, code_.find('\0'))));
  }

  DdsHeader header_;
  DdsExtension extension_{};
  std::string_view code_;
};

}  // namespace

Picture decode_dds(std::string_view bytes, std::string_view name) { return DdsReader(bytes, name).read(); }

}  // namespace raykiln
