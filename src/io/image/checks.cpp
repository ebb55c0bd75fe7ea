#include <algorithm>

#include "core/error.h"
#include "io/image/byte_reader.h"
#include "io/limits.h"

namespace raykiln {
namespace {

bool is_whole_jpeg(std::string_view bytes) {
  // The segments before the first scan are stepped over, since they may hold a whole thumbnail.
  size_t at = 2;
  while (at + 4 <= bytes.size() && bytes[at] == '\xFF' && bytes[at + 1] != '\xDA')
    at += bytes[at + 1] == '\xFF' ? 1 : 2 + 256 * uint8_t(bytes[at + 2]) + uint8_t(bytes[at + 3]);
  return bytes.find("\xFF\xD9", at) != std::string_view::npos;
}

bool is_whole_png(std::string_view bytes) {
  constexpr size_t framing = 12;
  for (size_t at = 8; at + framing <= bytes.size(); at += framing + big_endian_at(bytes, at, 4))
    if (bytes.substr(at + 4, 4) == "IEND") return true;
  return false;
}

bool is_whole_bmp(std::string_view bytes) {
  constexpr size_t oldest_header = 12, shortest_file = 14 + oldest_header;
  if (bytes.size() < shortest_file) return false;
  // Some programs leave the file's own size at 0.
  const bool is_oldest = little_endian_at(bytes, 14, 4) == oldest_header;
  const size_t side_bytes = is_oldest ? 2 : 4, compression = is_oldest ? 0 : little_endian_at(bytes, 30, 4);
  const size_t width = little_endian_at(bytes, 18, side_bytes);
  const size_t height = std::abs(int64_t(int32_t(little_endian_at(bytes, 18 + side_bytes, side_bytes))));
  const size_t row_bytes = (width * little_endian_at(bytes, 20 + 2 * side_bytes, 2) + 7) / 8;
  const bool is_packed = compression != 0 && compression != 3;
  // The last row may lack its padding.
  const size_t pixel_bytes =
      is_packed || height == 0 ? 0 : (row_bytes + 3) / 4 * 4 * (height - 1) + row_bytes;
  return std::max(little_endian_at(bytes, 2, 4), little_endian_at(bytes, 10, 4) + pixel_bytes) <=
         bytes.size();
}

bool is_whole_gif(std::string_view bytes) {
  const auto byte_at = [&](size_t at) { return little_endian_at(bytes, at, 1); };
  const auto palette_bytes = [&](size_t flags) { return flags & 0x80 ? size_t(6) << (flags & 7) : 0; };
  size_t at = 13 + palette_bytes(byte_at(10));
  while (byte_at(at) == '!' || byte_at(at) == ',') {
    at += byte_at(at) == '!' ? 2 : 11 + palette_bytes(byte_at(at + 9));
    while (byte_at(at) > 0) at += 1 + byte_at(at);
    ++at;
  }
  return at < bytes.size();
}

bool is_psd(std::string_view bytes) { return bytes.starts_with({"8BPS\0\1", 6}); }

/// Colours, resources and layers come before the image, each after its length.
size_t psd_image_offset(std::string_view bytes) {
  size_t at = 26;
  for (int section = 0; section < 3; ++section) at += 4 + big_endian_at(bytes, at, 4);
  return at;
}

bool is_whole_psd(std::string_view bytes) {
  const size_t rows = big_endian_at(bytes, 12, 2) * big_endian_at(bytes, 14, 4);
  const size_t row_bytes = (big_endian_at(bytes, 18, 4) * big_endian_at(bytes, 22, 2) + 7) / 8;
  size_t at = psd_image_offset(bytes);
  const size_t compression = big_endian_at(bytes, at, 2);
  at += 2;
  if (compression == 0) return at + rows * row_bytes <= bytes.size();
  if (compression != 1) return true;
  size_t end = at + 2 * rows;
  for (size_t row = 0; row < rows && end <= bytes.size(); ++row) end += big_endian_at(bytes, at + 2 * row, 2);
  return end <= bytes.size();
}

/// TGA has no signature, only a plausible kind of image.
bool looks_like_tga(std::string_view bytes) {
  if (bytes.size() < 3) return false;
  const int kind = bytes[2] & ~8;
  return bytes[1] == 0 ? kind == 2 || kind == 3 : bytes[1] == 1 && kind == 1;
}

bool is_whole_tga(std::string_view bytes) {
  const auto bytes_for = [&](size_t offset) { return (little_endian_at(bytes, offset, 1) + 7) / 8; };
  const size_t pixels = little_endian_at(bytes, 12, 2) * little_endian_at(bytes, 14, 2);
  size_t at = 18 + little_endian_at(bytes, 0, 1) + bytes[1] * little_endian_at(bytes, 5, 2) * bytes_for(7);
  const bool has_runs = bytes[2] & 8;
  if (!has_runs) return at + pixels * bytes_for(16) <= bytes.size();
  for (size_t done = 0; done < pixels && at <= bytes.size();) {
    const size_t code = little_endian_at(bytes, at, 1), count = 1 + code % 128;
    at += 1 + (code < 128 ? count : 1) * bytes_for(16);
    done += count;
  }
  return at <= bytes.size();
}

bool is_whole_image(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return is_whole_png(bytes);
  if (bytes.starts_with("\xFF\xD8")) return is_whole_jpeg(bytes);
  if (bytes.starts_with("RIFF")) return little_endian_at(bytes, 4, 4) + 8 <= bytes.size();
  if (bytes.starts_with("BM")) return is_whole_bmp(bytes);
  if (bytes.starts_with("GIF8")) return is_whole_gif(bytes);
  if (is_psd(bytes)) return is_whole_psd(bytes);
  return !looks_like_tga(bytes) || is_whole_tga(bytes);
}

}  // namespace

void check_image_size(int64_t width, int64_t height, std::string_view name) {
  if (width < 1 || height < 1) throw Error("{}: the picture has no pixels", name);
  if (size_t(std::max(width, height)) > limits::image_side || size_t(width * height) > limits::image_pixels)
    throw Error("{}: a picture of {}x{} is too large; the limits are {} a side and {} pixels", name, width,
                height, limits::image_side, limits::image_pixels);
}

void check_image_is_whole(std::string_view bytes, std::string_view name) {
  if (bytes.empty()) throw Error("{}: the file is empty", name);
  if (!is_whole_image(bytes)) throw CutOffError(name);
}

bool is_16_bit_psd(std::string_view bytes) { return is_psd(bytes) && big_endian_at(bytes, 22, 2) == 16; }

void check_psd_compression(std::string_view bytes, std::string_view name) {
  if (is_16_bit_psd(bytes) && big_endian_at(bytes, psd_image_offset(bytes), 2) != 0)
    throw Error("{}: a compressed 16-bit PSD is not supported; save it as PNG or TIFF", name);
}

}  // namespace raykiln
