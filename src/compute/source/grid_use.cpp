#include "compute/source/grid_use.h"

#include <algorithm>
#include <map>
#include <string>

namespace raykiln::compute {

bool reads_grid_rows(TokenSpan source) {
  // Each name, with what may follow it. Pasted tokens and assembly could hide any of the others.
  static const std::map<std::string_view, std::vector<std::string_view>> harmless_uses = {
      {"get_global_id", {"(0)", "(1)"}},
      {"get_global_size", {"(0)"}},
      {"get_global_offset", {}},
      {"get_global_linear_id", {}},
      {"get_work_dim", {}},
      {"get_num_groups", {}},
      {"get_group_id", {}},
      {"get_local_id", {}},
      {"get_local_size", {}},
      {"blockIdx", {"."}},
      {"gridDim", {".x"}},
      {"##", {}},
      {"asm", {}},
      {"__asm", {}},
      {"__asm__", {}}};
  const Tokens code = without_comments(source);
  for (size_t i = 0; i < code.size(); ++i) {
    const auto uses = harmless_uses.find(code[i].text);
    if (uses == harmless_uses.end()) continue;
    std::string following;
    for (size_t next = i + 1; next < std::min(i + 4, code.size()); ++next) following += code[next].text;
    if (std::ranges::none_of(uses->second, [&](std::string_view use) { return following.starts_with(use); }))
      return true;
  }
  return false;
}

}  // namespace raykiln::compute
