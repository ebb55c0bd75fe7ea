#include <squish.h>

#include <bit>
#include <glm/packing.hpp>

#include "io/image/blocks.h"
#include "io/image/pixels.h"
#include "io/image/texel_format.h"

namespace raykiln {
namespace {

using TexelCoding = TexelFormat::Coding;

uint32_t bits_of_field(const char* texel, TexelFormat::Field field) {
  uint64_t bits = 0;
  for (int i = (field.offset + field.bits - 1) / 8; i >= field.offset / 8; --i)
    bits = bits << 8 | uint8_t(texel[i]);
  return uint32_t(bits >> field.offset % 8 & ((uint64_t(1) << field.bits) - 1));
}

float value_of_field(const char* texel, TexelFormat::Field field, TexelCoding coding) {
  const uint32_t bits = bits_of_field(texel, field);
  const int64_t range = int64_t(1) << field.bits, half = range / 2;
  switch (coding) {
    case TexelCoding::snorm:
      return 0.5f + 0.5f * std::max(float(bits < half ? bits : bits - range) / float(half - 1), -1.0f);
    case TexelCoding::floats:
      // Those of 10 and 11 bits are halves that lack the sign and the last digits.
      return field.bits == 32 ? std::bit_cast<float>(bits)
                              : glm::unpackHalf2x16(bits << std::max(15 - field.bits, 0)).x;
    case TexelCoding::shared_exponent:
      return std::ldexp(float(bits), int(bits_of_field(texel, {27, 5})) - 24);
    default:
      return float(bits) / float(range - 1);
  }
}

template <class Pixel>
Image<Pixel> decode_plain_texels(std::string_view bytes, const TexelFormat& format, ivec2 size) {
  const bool is_grey = format.fields[1].bits == 0 && format.fields[2].bits == 0;
  Image<Pixel> image(size);
  parallel_for(image.pixels.size(), 1 << 16, [&](size_t i) {
    vec4 value(1, 0, 0, 1);
    for (int channel = 0; channel < 4; ++channel)
      if (format.fields[channel].bits > 0)
        value[channel] = value_of_field(&bytes[i * format.bytes], format.fields[channel], format.coding);
    image.pixels[i] = quantized<Pixel>(is_grey ? vec4(vec3(value.x), value.w) : value);
  });
  return image;
}

TexelBlock<u8vec4> decode_s3tc_block(const char* block, TexelCoding coding) {
  TexelBlock<u8vec4> texels;
  squish::Decompress(&texels[0].x, block,
                     coding == TexelCoding::bc3   ? squish::kDxt5
                     : coding == TexelCoding::bc2 ? squish::kDxt3
                                                  : squish::kDxt1);
  if (coding == TexelCoding::bc1_opaque)
    for (u8vec4& texel : texels) texel.w = 255;
  return texels;
}

/// One channel of BC4 or BC5, which libsquish only encodes. From 0 to 1.
TexelBlock<float> decode_rgtc_channel(const char* block, bool is_signed) {
  const int first = is_signed ? int8_t(block[0]) : uint8_t(block[0]);
  const int second = is_signed ? int8_t(block[1]) : uint8_t(block[1]);
  const auto unit = [&](int end) {
    return is_signed ? float(std::max(end, -127) + 127) / 254 : float(end) / 255;
  };
  std::array<float, 8> levels{unit(first), unit(second), 0, 0, 0, 0, 0, 1};
  const int steps = first > second ? 7 : 5;
  for (int i = 1; i < steps; ++i) levels[i + 1] = glm::mix(levels[0], levels[1], float(i) / float(steps));
  TexelBlock<float> values;
  for (int i = 0; i < 16; ++i) values[i] = levels[bits_of_field(block, {16 + 3 * i, 3})];
  return values;
}

template <class Pixel>
TexelBlock<Pixel> decode_rgtc_block(const char* block, bool has_green, bool is_signed) {
  const TexelBlock<float> red = decode_rgtc_channel(block, is_signed);
  const TexelBlock<float> green = has_green ? decode_rgtc_channel(block + 8, is_signed) : red;
  TexelBlock<Pixel> texels;
  for (int i = 0; i < 16; ++i) texels[i] = quantized<Pixel>({red[i], green[i], has_green ? 0 : red[i], 1});
  return texels;
}

AnyImage decode_block_texels(std::string_view bytes, const TexelFormat& format, ivec2 size) {
  const TexelCoding coding = format.coding;
  const auto with = [&](auto decode, auto... options) -> AnyImage {
    return assemble_blocks(size, [&](size_t i) { return decode(&bytes[i * format.bytes], options...); });
  };
  switch (coding) {
    case TexelCoding::bc4:
    case TexelCoding::bc5:
      return with(decode_rgtc_block<u8vec4>, coding == TexelCoding::bc5, false);
    // No unsigned byte lies in the middle, where a signed 0 belongs.
    case TexelCoding::bc4_signed:
    case TexelCoding::bc5_signed:
      return with(decode_rgtc_block<WordPixel>, coding == TexelCoding::bc5_signed, true);
    case TexelCoding::bc6h:
    case TexelCoding::bc6h_signed:
      return with(decode_bc6h_block, coding == TexelCoding::bc6h_signed);
    case TexelCoding::bc7:
      return with(decode_bc7_block);
    case TexelCoding::uastc:
      return with(decode_uastc_block);
    default:
      return with(decode_s3tc_block, coding);
  }
}

}  // namespace

Picture decode_texels(std::string_view bytes, const TexelFormat& format, ivec2 size) {
  const TexelCoding coding = format.coding;
  const bool fits_bytes =
      std::ranges::all_of(format.fields, [](TexelFormat::Field field) { return field.bits <= 8; });
  Picture picture;
  if (format.has_blocks())
    picture.image = decode_block_texels(bytes, format, size);
  else if (coding == TexelCoding::floats || coding == TexelCoding::shared_exponent)
    picture.image = decode_plain_texels<vec4>(bytes, format, size);
  else if (coding == TexelCoding::unorm && fits_bytes)
    picture.image = decode_plain_texels<u8vec4>(bytes, format, size);
  else
    picture.image = decode_plain_texels<WordPixel>(bytes, format, size);

  if (coding == TexelCoding::bc5 || coding == TexelCoding::bc5_signed ||
      (format.fields[1].bits > 0 && format.fields[2].bits == 0))
    picture.normal_channels = {0, 1};
  // Games keep X in BC3's alpha, which is its most precise channel.
  if (coding == TexelCoding::bc3) picture.normal_channels = {3, 1};
  return picture;
}

}  // namespace raykiln
