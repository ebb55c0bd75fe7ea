#include "io/model/encodings.h"

#include <array>
#include <cctype>
#include <charconv>
#include <cstdint>

namespace raykiln {

std::string percent_decoded(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += escape ? char(byte) : text[i];
    if (escape) i += 2;
  }
  return result;
}

std::optional<std::string> decode_base64(std::string_view text) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int, 256> values{};
  values.fill(-1);
  for (size_t i = 0; i < alphabet.size(); ++i) values[uint8_t(alphabet[i])] = int(i);
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  uint32_t bits = 0, bit_count = 0;
  for (const uint8_t letter : text) {
    if (values[letter] < 0) {
      if (letter == '=' || std::isspace(letter)) continue;
      return {};
    }
    bits = bits << 6 | values[letter];
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    bytes += char(bits >> bit_count);
  }
  return bytes;
}

}  // namespace raykiln
