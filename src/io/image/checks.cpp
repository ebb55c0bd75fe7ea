#include <cstring>

#include "core/error.h"
#include "io/image/decoders.h"
#include "io/limits.h"

namespace raykiln {
namespace {

size_t little_endian_at(std::string_view bytes, size_t offset, size_t length) {
  uint32_t value = 0;
  if (offset + length <= bytes.size()) std::memcpy(&value, bytes.data() + offset, length);
  return value;
}

bool is_whole_jpeg(std::string_view bytes) {
  // The segments before the first scan are stepped over, since they may hold a whole thumbnail.
  size_t at = 2;
  while (at + 4 <= bytes.size() && bytes[at] == '\xFF' && bytes[at + 1] != '\xDA')
    at += bytes[at + 1] == '\xFF' ? 1 : 2 + 256 * uint8_t(bytes[at + 2]) + uint8_t(bytes[at + 3]);
  return bytes.find("\xFF\xD9", at) != std::string_view::npos;
}

bool is_whole_plain_tga(std::string_view bytes) {
  const size_t pixels = little_endian_at(bytes, 12, 2) * little_endian_at(bytes, 14, 2);
  return 18 + pixels * (little_endian_at(bytes, 16, 1) / 8) <= bytes.size();
}

bool is_whole_image(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return bytes.rfind("IEND") != std::string_view::npos;
  if (bytes.starts_with("\xFF\xD8")) return is_whole_jpeg(bytes);
  if (bytes.starts_with("RIFF")) return little_endian_at(bytes, 4, 4) + 8 <= bytes.size();
  if (bytes.starts_with("BM")) return little_endian_at(bytes, 2, 4) <= bytes.size();
  if (bytes.size() >= 18 && bytes[1] == 0 && (bytes[2] == 2 || bytes[2] == 3))
    return is_whole_plain_tga(bytes);
  return true;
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
  if (!is_whole_image(bytes)) throw Error("{}: the file is cut off", name);
}

}  // namespace raykiln
