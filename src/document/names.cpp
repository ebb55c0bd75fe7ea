#include "document/names.h"

#include <fmt/core.h>

#include <charconv>
#include <numeric>
#include <unordered_map>

#include "core/text.h"

namespace raykiln {
namespace {

constexpr size_t max_listed_names = 12;

/// Levenshtein's distance, without regard to case.
size_t edit_distance(std::string_view from, std::string_view to) {
  const std::string a = lowercase(from), b = lowercase(to);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter != b[j - 1]);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

template <class Part>
void make_names_unique(std::vector<Part>& parts, const std::string& fallback) {
  Words names = made_unique(names_of(parts), fallback);
  for (size_t i = 0; i < parts.size(); ++i) parts[i].name = std::move(names[i]);
}

}  // namespace

std::string list_names(const Words& names, std::string_view conjunction) {
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i == max_listed_names) return fmt::format("{} {} {} more", text, conjunction, names.size() - i);
    if (i > 0) text += i + 1 < names.size() ? ", " : fmt::format(" {} ", conjunction);
    text += format_value(names[i]);
  }
  return text;
}

const std::string& nearest_name(std::string_view typed, const Words& names) {
  // A part of a name, such as "color" for "base_color", is closer than its length suggests.
  const auto distance = [&](const std::string& name) {
    const bool is_part = std::min(name.size(), typed.size()) >= 4 &&
                         (name.find(typed) != std::string::npos || typed.find(name) != std::string::npos);
    const double edits = double(edit_distance(typed, name));
    return is_part ? 1 + edits / 100 : edits;
  };
  return *std::min_element(names.begin(), names.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

std::string no_such(std::string_view noun, std::string_view typed, const Words& names) {
  if (names.empty()) return fmt::format("there is no {} to choose from", noun);
  std::string text =
      fmt::format("there is no such {}; did you mean {}?", noun, format_value(nearest_name(typed, names)));
  if (names.size() > 1 && names.size() <= max_listed_names)
    text += " The choices are " + list_names(names) + ".";
  return text;
}

std::optional<size_t> find_name_or_index(std::string_view choice, const Words& names) {
  size_t index = std::find(names.begin(), names.end(), choice) - names.begin();
  if (index < names.size()) return index;
  const char* end = choice.data() + choice.size();
  const bool is_number = std::from_chars(choice.data(), end, index).ptr == end;
  return is_number && index < names.size() ? std::optional(index) : std::nullopt;
}

Words made_unique(Words names, const std::string& fallback) {
  std::unordered_map<std::string, int> uses;
  for (std::string& name : names) {
    if (name.empty()) name = fallback;
    uses[name] = 0;
  }
  for (std::string& name : names) {
    int& count = uses[name];
    if (++count == 1) continue;
    while (uses.contains(fmt::format("{}_{}", name, count))) ++count;
    name = fmt::format("{}_{}", name, count);
  }
  return names;
}

Words with_renames(Words pairs, const Words& more) {
  for (size_t i = 0; i < more.size(); i += 2) {
    size_t at = 0;
    while (at < pairs.size() && pairs[at] != more[i]) at += 2;
    pairs.resize(std::max(pairs.size(), at + 2));
    std::copy_n(&more[i], 2, &pairs[at]);
  }
  return pairs;
}

void name_parts(Model& model, const std::string& stem) {
  make_names_unique(model.objects, stem);
  make_names_unique(model.cameras, "camera");
  make_names_unique(model.lights, stem + "_light");
  for (size_t i = 0; i < model.materials.size(); ++i)
    if (model.materials[i].name.empty()) model.materials[i].name = fmt::format("{}_{}", stem, i);
}

}  // namespace raykiln
