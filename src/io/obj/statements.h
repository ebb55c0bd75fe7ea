#pragma once

#include <string>
#include <string_view>

// The layer that OBJ and MTL share: lines, comments and numbers as exporters and editors write them.
namespace raykiln::obj {

struct Statement {
  size_t line = 0;
  std::string keyword;         ///< In lower case.
  std::string_view arguments;  ///< Trimmed. Any comment is still there, since names may hold a '#'.
  bool unterminated = false;   ///< The text ends within its line.
};

/// Takes any kind of line end, joins lines that end in a backslash, and skips blank lines and comments.
/// ZBrush's "#MRGB" is a statement.
class StatementReader {
 public:
  explicit StatementReader(std::string_view text, size_t first_line = 1);

  /// Null at the end. Valid until the next call.
  const Statement* next();
  /// The line that would be read next.
  size_t line() const { return line_; }

 private:
  std::string_view next_line();

  std::string_view rest_;
  size_t line_;
  std::string joined_;
  Statement statement_;
};

/// Removes the first word from `text`, and returns it. Empty at the end.
std::string_view take_word(std::string_view& text);

/// As `take_word`, among numbers: a comment ends them, and a comma after one is dropped.
std::string_view take_value(std::string_view& text);

/// A name without its comment. "Material #25" has none.
std::string_view without_comment(std::string_view name);

enum class NumberKind { finite, not_finite, invalid };

/// Appends a space and `word` as tinyobjloader reads it, which is "0" unless it is finite.
NumberKind append_number(std::string_view word, std::string& line);

}  // namespace raykiln::obj
