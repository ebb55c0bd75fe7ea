#include "io/gltf/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include "io/model/readers.h"

namespace raykiln::gltf {
namespace {

constexpr int deepest_in_gltf = 12;

void find_extensions(const nlohmann::json& parent, int depth, std::vector<std::string_view>& names) {
  if (!parent.is_structured() || depth == deepest_in_gltf) return;
  for (auto child = parent.begin(); child != parent.end(); ++child) {
    if (parent.is_object() && child.key() == "extras") continue;
    if (parent.is_object() && child.key() == "extensions" && child->is_object())
      for (auto extension = child->begin(); extension != child->end(); ++extension)
        names.emplace_back(extension.key());
    find_extensions(*child, depth + 1, names);
  }
}

/// Searched for only when a message needs it, so that reading carries no paths along.
bool find_place(const nlohmann::json& parent, const nlohmann::json* wanted, int depth, std::string& place) {
  if (&parent == wanted) return true;
  if (!parent.is_structured() || depth == deepest_in_gltf) return false;
  for (const auto& child : parent.items())
    if (find_place(child.value(), wanted, depth + 1, place)) {
      place.insert(0, parent.is_array() ? "[" + child.key() + "]" : (depth ? "." : "") + child.key());
      return true;
    }
  return false;
}

}  // namespace

Json::Json(const nlohmann::json* value, const nlohmann::json* root)
    : value_(value->is_null() ? nullptr : value), root_(root) {}

Json Json::operator[](std::string_view key) const {
  if (!value_) return {};
  if (!value_->is_object()) fail_to_be("an object");
  const auto found = value_->find(key);
  return found == value_->end() ? Json() : Json(&*found, root_);
}

Json Json::required(std::string_view key) const {
  const Json child = (*this)[key];
  if (!child) fail(fmt::format("\"{}\" is missing", key));
  return child;
}

std::vector<std::string> Json::keys() const {
  std::vector<std::string> result;
  if (!value_) return result;
  if (!value_->is_object()) fail_to_be("an object");
  for (auto child = value_->begin(); child != value_->end(); ++child) result.push_back(child.key());
  return result;
}

std::vector<std::string_view> Json::extensions_within() const {
  std::vector<std::string_view> names;
  if (value_) find_extensions(*value_, 0, names);
  return names;
}

size_t Json::size() const {
  if (value_ && !value_->is_array()) fail_to_be("a list");
  return value_ ? value_->size() : 0;
}

Json Json::item(size_t index) const {
  if (index >= size() || (*value_)[index].is_null()) fail(fmt::format("item {} is missing", index));
  return {&(*value_)[index], root_};
}

std::vector<Json> Json::items() const {
  std::vector<Json> result(size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = item(i);
  return result;
}

double Json::number(double fallback) const {
  if (value_ && !value_->is_number()) fail_to_be("a number");
  return value_ ? value_->get<double>() : fallback;
}

size_t Json::whole(size_t fallback) const {
  if (!value_) return fallback;
  // Small enough that offset + count * stride cannot overflow.
  constexpr double largest = 1e15;
  const double value = number();
  if (value < 0 || value > largest || value != std::floor(value)) fail_to_be("a whole number from 0 to 1e15");
  return size_t(value);
}

bool Json::flag(bool fallback) const {
  if (value_ && !value_->is_boolean()) fail_to_be("true or false");
  return value_ ? value_->get<bool>() : fallback;
}

std::string_view Json::text(std::string_view fallback) const {
  if (value_ && !value_->is_string()) fail_to_be("a string");
  return value_ ? std::string_view(value_->get_ref<const std::string&>()) : fallback;
}

void Json::numbers(double* values, size_t count) const {
  if (!value_) return;
  if (size() < count) fail_to_be(fmt::format("{} numbers", count));
  for (size_t i = 0; i < count; ++i) values[i] = item(i).number();
}

size_t Json::index_in(const Json& list) const {
  const size_t index = whole();
  if (index >= list.size())
    fail(fmt::format("index {} is out of range; the list holds {}", index, list.size()));
  return index;
}

Json Json::follow(std::string_view list) const {
  if (!value_) return {};
  const Json items = Json(root_, root_)[list];
  return items.item(index_in(items));
}

void Json::fail(std::string_view problem) const {
  std::string place;
  if (value_) find_place(*root_, value_, 0, place);
  throw Error("{}{}{}", place, place.empty() ? "" : ": ", problem);
}

void Json::fail_to_be(std::string_view kind) const {
  constexpr size_t longest_quote = 60;
  const std::string found = value_->is_array()    ? fmt::format("a list of {}", value_->size())
                            : value_->is_object() ? "an object"
                                                  : value_->dump(-1, ' ', true).substr(0, longest_quote);
  fail(fmt::format("expected {}, found {}", kind, found));
}

std::shared_ptr<const nlohmann::json> parse_json(std::string_view text, const Path& path) {
  const auto reason = [](std::string_view message, std::string_view after) {
    return std::string(message.substr(message.find(after) + after.size(), 200));
  };
  try {
    return std::make_shared<nlohmann::json>(
        nlohmann::json::parse(text.data(), text.data() + text.size(), nullptr, true, true));
  } catch (const nlohmann::json::parse_error& failure) {
    const std::string_view before = text.substr(0, failure.byte - 1);
    throw PlacedError(path, 1 + std::count(before.begin(), before.end(), '\n'),
                      failure.byte > text.size() ? "the file is cut off: its JSON ends early"
                                                 : "not valid JSON: " + reason(failure.what(), ": "));
  } catch (const nlohmann::json::exception& failure) {
    throw Error("not valid JSON: {}", reason(failure.what(), "] "));
  }
}

}  // namespace raykiln::gltf
