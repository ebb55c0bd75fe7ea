// Radiance's RGBE format (Greg Ward, Graphics Gems II). stb_image reads it too, but never returns from a
// file that is cut off.
#include <cmath>
#include <cstdio>

#include "core/error.h"
#include "core/text.h"
#include "io/image/byte_reader.h"

namespace raykiln {
namespace {

class RadianceReader : ByteReader {
 public:
  RadianceReader(std::string_view bytes, std::string_view name) : ByteReader(bytes, name) {}

  FloatImage read() {
    for (std::string_view line = next_line(); !line.empty(); line = next_line())
      if (line.starts_with("FORMAT=") && line != "FORMAT=32-bit_rle_rgbe")
        throw Error("{}: {} is not supported", name_, line);
    char y_sign = 0, x_sign = 0;
    int width = 0, height = 0;
    if (std::sscanf(std::string(next_line()).c_str(), "%cY %9d %cX %9d", &y_sign, &height, &x_sign, &width) !=
        4)
      throw Error("{}: the picture's size is missing, or it is stored by columns", name_);
    check_image_size(width, height, name_);
    // Even as runs, sixteen pixels take a byte.
    if (rest_.size() < size_t(width) * height / 16) throw CutOffError(name_);

    FloatImage image({width, height});
    std::vector<u8vec4> row(width);
    for (int y = 0; y < height; ++y) {
      read_row(row);
      for (int x = 0; x < width; ++x) {
        const float scale = row[x].w ? std::ldexp(1.0f, row[x].w - 136) : 0;
        image.at(x_sign == '-' ? width - 1 - x : x, y_sign == '+' ? height - 1 - y : y) =
            vec4(vec3(row[x]) * scale, 1);
      }
    }
    return image;
  }

 private:
  std::string_view next_line() { return trim(take(std::min(rest_.find('\n'), rest_.size()) + 1)); }

  void read_row(std::vector<u8vec4>& row) {
    const char run_length_mark[] = {2, 2, char(row.size() >> 8), char(row.size())};
    if (!rest_.starts_with(std::string_view(run_length_mark, 4))) {
      for (u8vec4& pixel : row) pixel = {next_byte(), next_byte(), next_byte(), next_byte()};
      return;
    }
    take(4);
    for (int channel = 0; channel < 4; ++channel)
      for (size_t x = 0; x < row.size();) {
        const size_t code = next_byte();
        const bool repeats = code > 128;
        const size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > row.size() - x) throw Error("{}: the picture's data is damaged", name_);
        const std::string_view values = take(repeats ? 1 : count);
        for (size_t i = 0; i < count; ++i) row[x++][channel] = values[repeats ? 0 : i];
      }
  }
};

}  // namespace

FloatImage decode_radiance(std::string_view bytes, std::string_view name) {
  return RadianceReader(bytes, name).read();
}

}  // namespace raykiln
