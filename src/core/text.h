#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace raykiln {

inline std::string lowercase(std::string_view text) {
  std::string result(text);
  std::transform(text.begin(), text.end(), result.begin(), [](unsigned char c) { return std::tolower(c); });
  return result;
}

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace raykiln
