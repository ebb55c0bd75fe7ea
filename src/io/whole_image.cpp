#include "io/whole_image.h"

#include <zlib.h>

#include "io/exr_file.h"
#include "io/image/decoders.h"
#include "io/image_reader.h"
#include "io/png_encoder.h"

namespace raykiln {
namespace {

/// By its checksums, since a render can be larger than the images that are decoded.
bool is_intact_png(std::string_view bytes, ivec2 size) {
  if (!bytes.starts_with("\x89PNG\r\n\x1a\n" + big_endian(13, 4) + "IHDR" + big_endian(size.x, 4) +
                         big_endian(size.y, 4)))
    return false;
  for (bytes.remove_prefix(8); bytes.size() >= 12;) {
    size_t length = 0;
    for (const uint8_t byte : bytes.substr(0, 4)) length = length << 8 | byte;
    if (length > bytes.size() - 12) return false;
    const std::string_view chunk = bytes.substr(4, 4 + length);
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
    if (bytes.substr(8 + length, 4) != big_endian(checksum, 4)) return false;
    if (chunk.starts_with("IEND")) return true;
    bytes.remove_prefix(12 + length);
  }
  return false;
}

bool is_intact_exr(const Path& file, ivec2 size) {
  ExrReader reader(file);
  if (reader.size() != size) return false;
  std::vector<float> red(size_t(size.x) * size.y);
  reader.read({{"R", red.data()}});
  return true;
}

}  // namespace

bool is_whole_image_file(const Path& file, ivec2 size) {
  const std::string extension = lowercase_extension(file);
  try {
    if (extension == ".exr") return is_regular_file(file) && is_intact_exr(file, size);
    const std::string bytes = read_file(file);
    if (extension == ".png") return is_intact_png(bytes, size);
    if (const std::string header = fmt::format("P6\n{} {}\n255\n", size.x, size.y);
        extension == ".ppm" && bytes.starts_with(header))
      return bytes.size() == header.size() + size_t(3) * size.x * size.y;
    const char* signature = extension == ".ppm" ? "P6" : extension == ".hdr" ? "#?" : "\xFF\xD8";
    return bytes.starts_with(signature) && decode_image(bytes, file.string()).size == size;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace raykiln
