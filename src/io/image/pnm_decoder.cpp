// Netpbm's PBM, PGM and PPM, as text or binary. stb_image reads some of them, but misreads every depth except
// 8 bits, and overruns its buffer on 16-bit greys.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>
#include <vector>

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
        channels_(bytes[1] == '3' || bytes[1] == '6' ? 3 : 1) {
    width_ = next_number();
    height_ = next_number();
    largest_ = is_bitmap_ ? 1 : next_number();
    // The header's last number may be only the start of one.
    skip_comment();
    take(1);
    check_image_size(width_, height_, name_);
    if (largest_ < 1 || largest_ > 65535)
      throw Error("{}: its largest value is {}, and must be from 1 to 65535", name_, largest_);
  }

  bool fits_bytes() const { return largest_ <= 255; }

  template <class Channel>
  Image<glm::vec<4, Channel>> read() {
    const size_t row_values = size_t(width_) * channels_;
    const size_t min_row_bytes = is_text_     ? row_values
                                 : is_bitmap_ ? (width_ + 7) / 8
                                              : row_values * (largest_ > 255 ? 2 : 1);
    if (rest_.size() < min_row_bytes * height_) throw CutOffError(name_);

    std::vector<Channel> levels(largest_ + 1);
    for (uint32_t value = 0; value <= largest_; ++value)
      levels[value] = quantized<glm::vec<4, Channel>>(vec4(float(value) / float(largest_))).x;
    Image<glm::vec<4, Channel>> image(ivec2(width_, height_));
    std::vector<uint16_t> row(row_values);
    const size_t step = channels_ == 3 ? 1 : 0;
    for (int y = 0; y < image.size.y; ++y) {
      read_row(row);
      const uint16_t* value = row.data();
      for (auto& pixel : std::span(&image.at(0, y), width_)) {
        pixel = {levels[value[0]], levels[value[step]], levels[value[2 * step]], levels[largest_]};
        value += channels_;
      }
    }
    return image;
  }

 private:
  void skip_comment() {
    if (rest_.starts_with('#')) take(rest_.find_first_of("\r\n"));
  }

  uint32_t next_number(size_t max_digits = 9) {
    for (skip_comment(); !rest_.empty() && std::isspace(uint8_t(rest_[0])); skip_comment()) take(1);
    if (rest_.empty()) throw CutOffError(name_);
    const size_t digits = std::min(rest_.substr(0, max_digits).find_first_not_of("0123456789"),
                                   std::min(max_digits, rest_.size()));
    if (digits == 0) throw Error("{}: the picture is damaged: it has text in place of a number", name_);
    uint32_t number = 0;
    for (const char digit : take(digits)) number = 10 * number + (digit - '0');
    return number;
  }

  /// From 0 to the largest value. In a bitmap a set bit is black, and each row begins with a new byte.
  void read_row(std::span<uint16_t> row) {
    if (is_text_) {
      for (uint16_t& value : row)
        value = is_bitmap_ ? next_number(1) == 0 : std::min(next_number(), largest_);
    } else if (is_bitmap_) {
      const std::string_view bytes = take((row.size() + 7) / 8);
      for (size_t i = 0; i < row.size(); ++i) row[i] = (uint8_t(bytes[i / 8]) >> (7 - i % 8) & 1) == 0;
    } else if (largest_ > 255) {
      const std::string_view bytes = take(2 * row.size());
      for (size_t i = 0; i < row.size(); ++i)
        row[i] = std::min<uint32_t>(uint8_t(bytes[2 * i]) << 8 | uint8_t(bytes[2 * i + 1]), largest_);
    } else {
      std::ranges::transform(take(row.size()), row.begin(),
                             [largest = uint8_t(largest_)](uint8_t byte) { return std::min(byte, largest); });
    }
  }

  bool is_text_, is_bitmap_;
  int channels_;
  uint32_t width_ = 0, height_ = 0, largest_ = 1;
};

}  // namespace

bool is_pnm(std::string_view bytes) {
  return bytes.size() >= 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6';
}

FloatImage decode_pnm(std::string_view bytes, std::string_view name) {
  return PnmReader(bytes, name).read<float>();
}

AnyImage decode_pnm_to_integers(std::string_view bytes, std::string_view name) {
  PnmReader reader(bytes, name);
  if (reader.fits_bytes()) return reader.read<uint8_t>();
  return reader.read<uint16_t>();
}

}  // namespace raykiln
