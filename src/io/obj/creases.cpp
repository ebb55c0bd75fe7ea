#include "io/obj/creases.h"

#include <charconv>

#include "io/obj/statements.h"

namespace raykiln::obj {
namespace {

template <class Number>
bool read_tag_number(std::string_view word, Number& number) {
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
  return failure == std::errc() && (end == word.data() + word.size() || *end == '/');
}

}  // namespace

std::optional<std::vector<Crease>> read_crease_tag(std::string_view arguments, size_t vertices) {
  const std::string_view name = take_value(arguments), counts = take_value(arguments);
  if (name != "crease" && name != "corner") return std::vector<Crease>();
  size_t count = 0;
  if (!read_tag_number(counts, count) || count > arguments.size()) return std::nullopt;
  std::vector<uint32_t> chain(count);
  for (uint32_t& vertex : chain)
    if (!read_tag_number(take_value(arguments), vertex) || vertex >= vertices) return std::nullopt;

  std::vector<Crease> creases;
  const size_t reach = name == "crease" ? 1 : 0;
  float sharpness = -1;
  for (size_t i = 0; i + reach < chain.size(); ++i) {
    // One sharpness may stand for all.
    const std::string_view word = take_value(arguments);
    if ((!word.empty() && !read_tag_number(word, sharpness)) || !(sharpness >= 0)) return std::nullopt;
    creases.push_back({chain[i], chain[i + reach], std::min(sharpness, Crease::sharp)});
  }
  return creases;
}

}  // namespace raykiln::obj
