#pragma once

#include <optional>

#include "document/description.h"

namespace raykiln {

/// A TOML value that knows its place and its text. It keeps the parser's heavy header out of other files.
struct TomlNode {
  enum class Kind { value, list, table, unusable };

  Kind kind = Kind::table;
  std::string key;
  Origin origin;
  Value value;  ///< For `value`, which covers lists of numbers and of words.
  bool is_integer = false;
  int row = 0;                     ///< Above 0, the numbers were given as lists of this length.
  std::vector<TomlNode> children;  ///< For `table`, in the order of the text, and for `list`: its tables.

  const TomlNode* find(std::string_view child_key) const;
};

/// A whole file's text. A syntax error is an Error with the line.
TomlNode parse_toml_file(std::string_view text, const Path& file);

/// The value of an option, if it is valid TOML.
std::optional<TomlNode> parse_toml_value(std::string_view text, const std::string& place);

}  // namespace raykiln
