#include "compute/source/hidden_includes.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <string_view>
#include <vector>

namespace raykiln::compute {

void disable_hidden_includes(std::string& text, const std::set<size_t>& kept) {
  // Without all that can stand inside a directive's name or before it, but for comments.
  std::string visible;
  std::vector<uint32_t> offsets;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.compare(i, 3, "?\?/") == 0) {
      i += 2;
    } else if (text[i] > ' ' && text[i] < '\x7f' && text[i] != '\\') {
      visible += text[i];
      offsets.push_back(i);
    }
  }
  constexpr std::array<std::string_view, 4> leads{"#", "%:", "?\?=", "*/"};
  for (const std::string_view name : {"include", "import", "embed"})
    for (size_t at = 0; (at = visible.find(name, at + 1)) != std::string::npos;) {
      const std::string_view before(visible.data(), at);
      if (std::ranges::any_of(leads, [&](std::string_view lead) { return before.ends_with(lead); }) &&
          !kept.contains(offsets[at - 1]))
        text[offsets[at]] = char(std::toupper(name[0]));
    }
}

}  // namespace raykiln::compute
