// Netpbm's PBM, PGM and PPM, as text or binary. stb_image reads some of them, but misreads every depth except
// 8 bits, and overruns its buffer on 16-bit greys.
#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "io/image/byte_reader.h"

namespace raykiln {
namespace {

class PnmReader : ByteReader {
 public:
  PnmReader(std::string_view bytes, std::string_view name)
      : ByteReader(bytes.substr(2), name),
        is_text_(bytes[1] < '4'),
        is_bitmap_(bytes[1] == '1' || bytes[1] == '4'),
        channels_(bytes[1] == '3' || bytes[1] == '6' ? 3 : 1) {}

  FloatImage read() {
    const uint32_t width = next_number(), height = next_number();
    largest_ = is_bitmap_ ? 1 : next_number();
    // The header's last number may be only the start of one.
    skip_comment();
    take(1);
    check_image_size(width, height, name_);
    if (largest_ < 1 || largest_ > 65535)
      throw Error("{}: its largest value is {}, and must be from 1 to 65535", name_, largest_);
    const size_t row_values = size_t(width) * channels_;
    const size_t fewest_row_bytes = is_text_     ? row_values
                                    : is_bitmap_ ? (width + 7) / 8
                                                 : row_values * (largest_ > 255 ? 2 : 1);
    if (rest_.size() < fewest_row_bytes * height) throw CutOffError(name_);

    FloatImage image(ivec2(width, height));
    for (int y = 0; y < image.size.y; ++y)
      for (int x = 0; x < image.size.x; ++x) {
        vec4& pixel = image.at(x, y);
        pixel = vec4(vec3(next_value(x)), 1);
        for (int channel = 1; channel < channels_; ++channel) pixel[channel] = next_value(x);
      }
    return image;
  }

 private:
  void skip_comment() {
    if (rest_.starts_with('#')) take(rest_.find_first_of("\r\n"));
  }

  uint32_t next_number(size_t most_digits = 9) {
    for (skip_comment(); !rest_.empty() && std::isspace(uint8_t(rest_[0])); skip_comment()) take(1);
    if (rest_.empty()) throw CutOffError(name_);
    const size_t digits = std::min(rest_.substr(0, most_digits).find_first_not_of("0123456789"),
                                   std::min(most_digits, rest_.size()));
    if (digits == 0) throw Error("{}: the picture is damaged: it has text in place of a number", name_);
    uint32_t number = 0;
    for (const char digit : take(digits)) number = 10 * number + (digit - '0');
    return number;
  }

  /// From 0 to 1. In a bitmap a set bit is black, and each row begins with a new byte.
  float next_value(int x) {
    if (is_bitmap_ && is_text_) return next_number(1) == 0 ? 1 : 0;
    if (is_bitmap_) {
      if (x % 8 == 0) bits_ = next_byte();
      return bits_ >> (7 - x % 8) & 1 ? 0 : 1;
    }
    uint32_t value = is_text_ ? next_number() : next_byte();
    if (!is_text_ && largest_ > 255) value = value << 8 | next_byte();
    return float(std::min(value, largest_)) / float(largest_);
  }

  bool is_text_, is_bitmap_;
  int channels_;
  uint32_t largest_ = 1;
  uint8_t bits_ = 0;
};

}  // namespace

bool is_pnm(std::string_view bytes) {
  return bytes.size() >= 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6';
}

FloatImage decode_pnm(std::string_view bytes, std::string_view name) { return PnmReader(bytes, name).read(); }

}  // namespace raykiln
