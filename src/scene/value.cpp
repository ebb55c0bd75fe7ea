#include "scene/value.h"

#include <fmt/core.h>

#include <charconv>

namespace raykiln {
namespace {

std::string format_item(double number) { return fmt::format("{}", number == 0 ? 0.0 : number); }

std::string format_item(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7f')
      quoted += fmt::format("\\u{:04X}", int(c));
    else
      quoted += c;
  }
  return quoted + '"';
}

template <class Item>
std::string format_items(const std::vector<Item>& items) {
  if (items.size() == 1) return format_item(items[0]);
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "" : ", ") + format_item(item);
  return "[" + text + "]";
}

}  // namespace

double shortest_decimal(float number) {
  char text[32];
  double result = number;
  std::from_chars(text, std::to_chars(text, text + sizeof text, number).ptr, result);
  return result;
}

std::string format_value(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* numbers = std::get_if<Numbers>(&value)) return format_items(*numbers);
  if (const auto* words = std::get_if<Words>(&value)) return format_items(*words);
  return format_item(std::get<std::string>(value));
}

}  // namespace raykiln
