#include "io/png_encoder.h"

#include <zlib.h>

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"

namespace raykiln {
namespace {

constexpr int png_band_pixels = 1 << 17;
constexpr uint8_t png_paeth_filter = 4;

std::string png_chunk(std::string_view type, std::string_view contents) {
  const std::string body = std::string(type).append(contents);
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return big_endian(contents.size(), 4) + body + big_endian(checksum, 4);
}

int paeth_prediction(int left, int above, int corner) {
  const int to_left = std::abs(above - corner), to_above = std::abs(left - corner);
  const int to_corner = std::abs(left + above - 2 * corner);
  return to_left <= std::min(to_above, to_corner) ? left : to_above <= to_corner ? above : corner;
}

std::vector<uint8_t> filtered_rows(const ByteImage& image, int channels, int first, int end) {
  std::vector<uint8_t> bytes;
  bytes.reserve(size_t(end - first) * (image.size.x * channels + 1));
  for (int y = first; y < end; ++y) {
    bytes.push_back(png_paeth_filter);
    u8vec4 left(0), corner(0);
    for (int x = 0; x < image.size.x; ++x) {
      const u8vec4 pixel = image.at(x, y), above = y > 0 ? image.at(x, y - 1) : u8vec4(0);
      for (int i = 0; i < channels; ++i)
        bytes.push_back(pixel[i] - paeth_prediction(left[i], above[i], corner[i]));
      left = pixel;
      corner = above;
    }
  }
  return bytes;
}

/// A piece of a deflate stream that ends on a whole byte, so that pieces can be joined. In a rendered
/// image, runs are nearly all that repeats.
std::string deflated_piece(std::vector<uint8_t>& bytes, bool is_last) {
  z_stream stream{};
  if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
  constexpr size_t flush_bytes = 16;
  std::string piece(deflateBound(&stream, bytes.size()) + flush_bytes, '\0');
  stream.next_in = bytes.data();
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(piece.data());
  stream.avail_out = piece.size();
  deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
  piece.resize(stream.total_out);
  return piece;
}

}  // namespace

std::string big_endian(size_t number, int bytes) {
  std::string text;
  while (bytes-- > 0) text += char(number >> (8 * bytes));
  return text;
}

std::string encode_png_file(const ByteImage& image, bool has_alpha, const ImageMetadata& metadata) {
  struct Band {
    std::string chunk;
    uLong checksum = 0;
    size_t bytes = 0;
  };
  const int rows = std::max(png_band_pixels / image.size.x, 1);
  std::vector<Band> bands((image.size.y + rows - 1) / rows);
  parallel_for(bands.size(), 1, [&](size_t i) {
    const int first = int(i) * rows, end = std::min(first + rows, image.size.y);
    std::vector<uint8_t> bytes = filtered_rows(image, has_alpha ? 4 : 3, first, end);
    const std::string zlib_header = i == 0 ? "\x78\x01" : "";
    bands[i] = {png_chunk("IDAT", zlib_header + deflated_piece(bytes, end == image.size.y)),
                adler32_z(1, bytes.data(), bytes.size()), bytes.size()};
  });

  const std::string depth_and_kind{8, char(has_alpha ? 6 : 2), 0, 0, 0};
  std::string file =
      "\x89PNG\r\n\x1a\n" +
      png_chunk("IHDR", big_endian(image.size.x, 4) + big_endian(image.size.y, 4) + depth_and_kind);
  for (const auto& [name, value] : metadata)
    file += png_chunk("tEXt", fmt::format("{}{}{}", name, '\0', value));
  uLong checksum = 1;
  for (const Band& band : bands) {
    file += band.chunk;
    checksum = adler32_combine(checksum, band.checksum, z_off_t(band.bytes));
  }
  return file.append(png_chunk("IDAT", big_endian(checksum, 4))).append(png_chunk("IEND", ""));
}

}  // namespace raykiln
