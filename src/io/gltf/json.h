#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "core/vectors.h"

namespace raykiln::gltf {

/// A value in a document, or an absent one. A value of the wrong kind throws an Error that says where it
/// is, as in "meshes[2].primitives[0].indices".
class Json {
 public:
  Json() = default;
  Json(const nlohmann::json* value, const nlohmann::json* root);

  explicit operator bool() const { return value_ != nullptr; }
  /// Absent if the key or this value is.
  Json operator[](std::string_view key) const;
  Json required(std::string_view key) const;
  Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
  std::vector<std::string> keys() const;
  /// The names of the extensions that it or anything in it has, with repeats.
  std::vector<std::string_view> extensions_within() const;

  /// Of a list; 0 if absent.
  size_t size() const;
  Json item(size_t index) const;
  std::vector<Json> items() const;

  double number(double fallback = 0) const;
  size_t whole(size_t fallback = 0) const;
  bool flag(bool fallback = false) const;
  std::string_view text(std::string_view fallback = {}) const;
  /// Leaves `values` alone if absent.
  void numbers(double* values, size_t count) const;
  template <int N, class T>
  glm::vec<N, T> vector(glm::vec<N, T> fallback) const {
    glm::vec<N, double> values(fallback);
    numbers(&values.x, N);
    return values;
  }

  /// This value as a checked index into `list`.
  size_t index_in(const Json& list) const;
  /// The item that this value names in the document's top-level `list`.
  Json follow(std::string_view list) const;

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  [[noreturn]] void fail_to_be(std::string_view kind) const;

  const nlohmann::json* value_ = nullptr;
  const nlohmann::json* root_ = nullptr;
};

/// `path` is for messages.
std::shared_ptr<const nlohmann::json> parse_json(std::string_view text, const Path& path);

}  // namespace raykiln::gltf
