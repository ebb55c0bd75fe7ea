#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace raykiln::compute {

struct Token {
  enum class Kind { word, number, quoted, symbol, comment, line_end };

  Kind kind = Kind::symbol;
  std::string_view text;
  std::string_view file;
  int line = 0;
  bool follows_space = false;
  bool starts_line = false;  ///< Of the file, even if a backslash joins that line to the one before.

  bool is(std::string_view other) const { return text == other; }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// Splits C source, and never fails: judging it is left to the compiler. The last token is a line end.
Tokens tokenize(std::string_view source);

/// One line as the preprocessor sees it.
struct SourceLine {
  TokenSpan tokens;  ///< With comments, and without the end.
  Token end;
  std::string_view directive;  ///< Such as "include"; empty for code.
  TokenSpan operands;          ///< What follows the directive's name.
};

std::vector<SourceLine> split_lines(TokenSpan tokens);

Tokens without_comments(TokenSpan tokens);

/// The index of the bracket that closes the one at `open`, or the size if none does.
size_t closing_bracket(TokenSpan tokens, size_t open);

}  // namespace raykiln::compute
