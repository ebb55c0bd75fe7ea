#include "fuzz/harness/mutation.h"

#include <algorithm>
#include <random>
#include <string_view>

namespace raykiln::fuzz {
namespace {

constexpr std::string_view extreme_numbers[] = {"0",      "1",          "2",          "3",
                                                "4",      "7",          "-1",         "0.5",
                                                "255",    "65536",      "1e9",        "1e17",
                                                "1e30",   "1e-30",      "-1e300",     "1e300",
                                                "1e-300", "2147483648", "4294967295", "18446744073709551615",
                                                "nan",    "inf",        "[]",         "{}",
                                                "null",   "true",       "\"\""};

constexpr std::string_view number_letters = "-.0123456789";
constexpr std::string_view word_letters = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

struct Chunk {
  size_t begin = 0, size = 0;
};

/// The first whole run of `letters` that reaches `from` or lies after it.
Chunk run_of(std::string_view letters, std::string_view text, size_t from) {
  const size_t inside = text.find_first_of(letters, from);
  if (inside == std::string_view::npos) return {};
  const size_t begin = text.find_last_not_of(letters, inside) + 1;
  return {begin, std::min(text.find_first_not_of(letters, inside), text.size()) - begin};
}

Chunk line_at(std::string_view text, size_t at) {
  const size_t begin = text.rfind('\n', at) + 1;
  return {begin, std::min(text.find('\n', begin), text.size() - 1) + 1 - begin};
}

}  // namespace

std::string mutated(std::string text, uint32_t seed) {
  if (text.empty()) return text;
  std::mt19937 random(seed);
  const size_t here = random() % text.size(), there = random() % text.size(), kind = random() % 16;
  const auto copy_of = [&](Chunk part) { return text.substr(part.begin, part.size); };
  const auto replace = [&](Chunk part, std::string_view with) { text.replace(part.begin, part.size, with); };
  if (kind < 8)
    replace(run_of(number_letters, text, here), extreme_numbers[random() % std::size(extreme_numbers)]);
  else if (kind < 11)
    replace(run_of(word_letters, text, here), copy_of(run_of(word_letters, text, there)));
  else if (kind == 11)
    replace(line_at(text, here), "");
  else if (kind == 12)
    text.insert(line_at(text, here).begin, copy_of(line_at(text, there)));
  else if (kind == 13)
    text.resize(here);
  else
    text[here] = char(random());
  return text;
}

}  // namespace raykiln::fuzz
