// The KTX 2.0 container. Only the first image of the largest level is decoded.
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "io/image/basis_lz.h"
#include "io/image/byte_reader.h"
#include "io/image/pixels.h"
#include "io/image/tags.h"
#include "io/image/texel_format.h"
#include "io/limits.h"

namespace raykiln {
namespace {

struct Ktx2Header {
  enum Scheme : uint32_t { plain, basis_lz, zstandard, zlib };

  char signature[12];
  uint32_t vk_format, type_size, width, height, depth, layers, faces, levels;
  Scheme scheme;
  uint32_t descriptor_offset, descriptor_bytes, pairs_offset, pairs_bytes;
  uint64_t global_offset, global_bytes;
};

struct Ktx2Level {
  uint64_t offset, bytes, unpacked_bytes;
};

/// The start of the data format descriptor. Its samples follow.
struct Ktx2Descriptor {
  static constexpr uint8_t etc1s = 163, uastc = 166, bt709 = 1, srgb_transfer = 2, premultiplied = 1;

  uint32_t total_bytes, kind, version_and_size;
  uint8_t model, primaries, transfer, flags, block_size[4], plane_bytes[8];
};

class Ktx2Reader : ByteReader {
 public:
  Ktx2Reader(std::string_view bytes, std::string_view name) : ByteReader(bytes, name), file_(bytes) {
    header_ = next<Ktx2Header>();
    for (uint32_t* count :
         {&header_.height, &header_.depth, &header_.layers, &header_.faces, &header_.levels})
      *count = std::max(*count, 1u);
    check_image_size(header_.width, header_.height, name_);
    size_ = {header_.width, header_.height};
    if (header_.levels > 32 ||
        double(header_.depth) * header_.layers * header_.faces > limits::texture_layers)
      throw Error("{}: it has too many images; the limits are 32 levels of {}", name_,
                  limits::texture_layers);
    for (uint32_t i = 0; i < header_.levels; ++i) {
      const auto level = next<Ktx2Level>();
      const std::string_view data = range(level.offset, level.bytes);
      if (i == 0) level_ = data;
    }
    pairs_ = range(header_.pairs_offset, header_.pairs_bytes);
    rest_ = range(header_.descriptor_offset, header_.descriptor_bytes);
    if (rest_.size() < sizeof(Ktx2Descriptor)) throw Error("{}: it does not describe its format", name_);
    descriptor_ = next<Ktx2Descriptor>();
  }

  Picture read(PictureUse use) const {
    Picture picture = header_.vk_format == 0 ? read_universal() : read_texels(plain_format());
    if (descriptor_.flags & Ktx2Descriptor::premultiplied) change_pixels(picture.image, unpremultiplied);
    if (const std::string_view order = value_of("KTXswizzle"); order.size() == 4 && order != "rgba") {
      swizzle(picture.image, order);
      if (!order.starts_with("rg")) picture.normal_channels.reset();
    }
    const std::string_view axes = value_of("KTXorientation");
    reorient(picture.image, {.flips_x = axes.starts_with('l'), .flips_y = axes.find('u') == 1});

    if (images_in(0) > 1) picture.warnings.emplace_back(first_image_warning);
    const bool is_srgb = descriptor_.transfer == 0 || descriptor_.transfer == Ktx2Descriptor::srgb_transfer;
    if (use == PictureUse::color && (descriptor_.primaries > Ktx2Descriptor::bt709 ||
                                     !(is_srgb || std::holds_alternative<FloatImage>(picture.image))))
      picture.warnings.emplace_back(color_space_warning);
    return picture;
  }

 private:
  std::string_view range(uint64_t offset, uint64_t bytes) const {
    if (bytes == 0) return {};
    if (offset > file_.size() || bytes > file_.size() - offset) throw CutOffError(name_);
    return file_.substr(offset, bytes);
  }

  size_t images_in(uint32_t level) const {
    return size_t(header_.layers) * header_.faces * std::max(header_.depth >> level, 1u);
  }

  /// What a sample of the descriptor holds, in the terms of its colour model. -1 if there is no such sample.
  int channel_id(size_t sample) const {
    return 16 * sample + 3 < rest_.size() ? rest_[16 * sample + 3] & 15 : -1;
  }

  std::string_view value_of(std::string_view key) const {
    for (size_t at = 0; at + 4 < pairs_.size();) {
      const size_t length = little_endian_at(pairs_, at, 4);
      std::string_view pair = pairs_.substr(at + 4, length);
      if (pair.find('\0') == key.size() && pair.starts_with(key)) {
        pair.remove_prefix(key.size() + 1);
        return pair.substr(0, pair.find('\0'));
      }
      at += 4 + (length + 3) / 4 * 4;
    }
    return {};
  }

  static void swizzle(AnyImage& image, std::string_view order) {
    change_pixels(image, [&](vec4 texel) {
      vec4 result;
      for (int i = 0; i < 4; ++i) {
        const size_t source = std::string_view("rgba").find(order[i]);
        result[i] = source < 4 ? texel[int(source)] : float(order[i] == '1');
      }
      return result;
    });
  }

  TexelFormat plain_format() const {
    if (const std::optional<TexelFormat> format = format_from_vulkan(header_.vk_format)) return *format;
    throw Error(
        "{}: its format, Vulkan's {}, is not supported; save it as ETC1S, UASTC, BC1 to BC7 or plain RGBA",
        name_, header_.vk_format);
  }

  Picture read_texels(const TexelFormat& format) const {
    const size_t needed = format.bytes_for(size_);
    if (header_.scheme == Ktx2Header::plain) {
      if (level_.size() < needed) throw Error("{}: its first level is too short for its size", name_);
      return decode_texels(level_, format, size_);
    }
    if (header_.scheme != Ktx2Header::zstandard && header_.scheme != Ktx2Header::zlib)
      throw Error("{}: its supercompression scheme, {}, is not supported", name_, uint32_t(header_.scheme));
    const size_t whole = needed * images_in(0);
    if (whole > limits::decompressed_bytes)
      throw Error("{}: a level of {} bytes is too large; the limit is {}", name_, whole,
                  limits::decompressed_bytes);
    // Uninitialised, so that damaged data costs no more memory than it unpacks to.
    const auto unpacked = std::make_unique_for_overwrite<char[]>(whole);
    uLongf length = whole;
    if (header_.scheme == Ktx2Header::zstandard)
      length = ZSTD_decompress(unpacked.get(), whole, level_.data(), level_.size());
    else if (uncompress(reinterpret_cast<Bytef*>(unpacked.get()), &length, unsigned_bytes(level_),
                        level_.size()) != Z_OK)
      length = 0;
    if (length != whole) throw Error("{}: its compressed data is damaged", name_);
    return decode_texels({unpacked.get(), whole}, format, size_);
  }

  Picture read_universal() const {
    constexpr int etc1s_green = 4, uastc_grey_and_green = 5, uastc_red_and_green = 6;
    Picture picture;
    const char* two_channels = nullptr;
    if (descriptor_.model == Ktx2Descriptor::etc1s && header_.scheme == Ktx2Header::basis_lz) {
      size_t images = 0;
      for (uint32_t level = 0; level < header_.levels; ++level) images += images_in(level);
      picture.image =
          decode_basis_lz(range(header_.global_offset, header_.global_bytes), images, level_, size_, name_);
      if (channel_id(1) == etc1s_green) two_channels = "ra01";
    } else if (descriptor_.model == Ktx2Descriptor::uastc) {
      picture = read_texels({TexelFormat::Coding::uastc, 16});
      if (channel_id(0) == uastc_grey_and_green) two_channels = "ra01";
      if (channel_id(0) == uastc_red_and_green) two_channels = "rg01";
    } else {
      throw Error("{}: its colour model, {}, is not supported; save it as ETC1S or UASTC", name_,
                  descriptor_.model);
    }
    if (two_channels) swizzle(picture.image, two_channels);
    // The encoders' mode for normal maps puts Y into alpha, and does not always say so.
    picture.normal_channels = two_channels ? ivec2(0, 1) : ivec2(0, 3);
    return picture;
  }

  std::string_view file_, level_, pairs_;
  Ktx2Header header_{};
  Ktx2Descriptor descriptor_{};
  ivec2 size_{0};
};

}  // namespace

Picture decode_ktx2(std::string_view bytes, std::string_view name, PictureUse use) {
  return Ktx2Reader(bytes, name).read(use);
}

}  // namespace raykiln
