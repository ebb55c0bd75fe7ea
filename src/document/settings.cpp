#include "document/settings.h"

#include <algorithm>
#include <cmath>

#include "document/names.h"

namespace raykiln {
namespace {

/// Far enough below the largest float that products of a few values stay finite.
constexpr double largest_number = 1e18;
constexpr size_t max_described_choices = 12;

std::string describe_range(const Range& range) {
  const bool has_low = std::isfinite(range.low), has_high = std::isfinite(range.high);
  if (range.excludes_low && has_high) return fmt::format(" above {} and up to {}", range.low, range.high);
  if (range.excludes_low) return fmt::format(" above {}", range.low);
  if (has_high) return fmt::format(" from {} to {}", range.low, range.high);
  return has_low ? fmt::format(" from {} up", range.low) : "";
}

bool accepts_numbers(const ValueForm& form, const Numbers& numbers) {
  const int count = int(numbers.size());
  const bool fits = (count >= form.fewest && count <= form.most) || (form.one_for_all && count == 1);
  if (form.row > 0 ? count % form.row != 0 : !fits) return false;
  for (const double number : numbers) {
    const double largest =
        std::isfinite(form.range.high) ? std::max(form.range.high, largest_number) : largest_number;
    if (!(std::abs(number) <= largest) || number < form.range.low || number > form.range.high) return false;
    if (form.range.excludes_low && float(number) <= form.range.low) return false;
    if (form.type == ValueType::whole && number != std::floor(number)) return false;
  }
  const auto zeros = std::count_if(numbers.begin(), numbers.end(), [](double n) { return float(n) == 0; });
  return form.zeros == ZeroRule::allowed || zeros < (form.zeros == ZeroRule::none ? 1 : count);
}

}  // namespace

std::string ValueForm::describe() const {
  switch (type) {
    case ValueType::flag:
      return "true or false";
    case ValueType::text:
      return "a name in quotes";
    case ValueType::file:
      return "a path in quotes";
    case ValueType::renames:
      return "a table of names in quotes";
    case ValueType::arguments:
      return "a table of numbers, as in { size = 2, tint = [1, 0.5, 0] }";
    case ValueType::choice:
    case ValueType::choices: {
      if (choices.size() > max_described_choices) return "a name from the list";
      const std::string words = list_names(Words(choices.begin(), choices.end()), "or");
      return most == 1 ? words : fmt::format("{}, or a list of up to {} of them", words, most);
    }
    default:
      break;
  }
  if (row > 0) return fmt::format("a list of lists of {} numbers", row);
  const char* noun = type == ValueType::whole ? "whole number" : "number";
  std::string text = most == 1       ? fmt::format("a {}", noun)
                     : fewest < most ? fmt::format("{} to {} {}s", fewest, most, noun)
                                     : fmt::format("{}{} {}s", one_for_all ? "1 or " : "", most, noun);
  text += describe_range(range);
  if (zeros != ZeroRule::allowed) text += zeros == ZeroRule::none ? ", none of them 0" : ", not all 0";
  return or_file ? text + ", or a path in quotes" : text;
}

bool ValueForm::accepts(const Value& value) const {
  const auto is_choice = [&](const std::string& word) {
    return std::find(choices.begin(), choices.end(), word) != choices.end();
  };
  const auto* text = std::get_if<std::string>(&value);
  switch (type) {
    case ValueType::flag:
      return std::holds_alternative<bool>(value);
    case ValueType::text:
    case ValueType::file:
      return text && (may_be_empty || !text->empty());
    case ValueType::renames:
    case ValueType::arguments:
      return std::holds_alternative<Words>(value) && std::get<Words>(value).size() % 2 == 0;
    case ValueType::choice:
      return text && is_choice(*text);
    case ValueType::choices: {
      const auto* words = std::get_if<Words>(&value);
      return words && !words->empty() && int(words->size()) <= most &&
             std::all_of(words->begin(), words->end(), is_choice);
    }
    default:
      return names_a_file(value) ||
             (std::holds_alternative<Numbers>(value) && accepts_numbers(*this, std::get<Numbers>(value)));
  }
}

bool ValueForm::names_a_file(const Value& value) const {
  const auto* text = std::get_if<std::string>(&value);
  return (type == ValueType::file || or_file) && text && !text->empty();
}

std::string ValueForm::format(const Value& value) const {
  if (!is_table()) return format_value(value);
  const auto& words = std::get<Words>(value);
  std::string text;
  for (size_t i = 0; i + 1 < words.size(); i += 2)
    text += fmt::format("{}{} = {}", i > 0 ? ", " : "",
                        type == ValueType::renames ? format_value(words[i]) : words[i],
                        type == ValueType::renames ? format_value(words[i + 1]) : words[i + 1]);
  return fmt::format("{{ {} }}", text);
}

std::string_view alternative_key(SectionKind kind, std::string_view key) {
  using K = SectionKind;
  static constexpr std::tuple<K, std::string_view, std::string_view> pairs[] = {
      {K::camera, "fov", "focal_length"}, {K::camera, "aperture", "f_stop"}, {K::model, "file", "shape"},
      {K::material, "preset", "from"},    {K::environment, "map", "studio"}, {K::kernel, "grid", "threads"},
      {K::pass, "grid", "threads"}};
  for (const auto& [own, first, second] : pairs)
    if (own == (kind == K::view ? K::camera : kind) && (key == first || key == second))
      return key == first ? second : first;
  return {};
}

const Setting* find_setting(SectionKind kind, std::string_view key) {
  for (const Setting& setting : settings_of(kind))
    if (setting.key == key) return &setting;
  return nullptr;
}

void apply_section(const Section& section, SettingTarget target) {
  for (const auto& [key, given] : section.values) {
    const Setting* setting = find_setting(section.id.kind, key);
    if (!setting) section.fail(key, "there is no such key");
    if (!setting->form.accepts(given.value)) section.fail(key, "expected " + setting->form.describe());
    if (const std::string_view other = alternative_key(section.id.kind, key); section.has(other))
      section.fail(key, fmt::format("give either this or {}", other));
    if (setting->write) setting->write(*setting, target, given.value);
  }
}

}  // namespace raykiln
