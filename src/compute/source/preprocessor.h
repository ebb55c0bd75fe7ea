#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "compute/source/tokens.h"

namespace raykiln::compute {

/// Follows #if, #line and macros in source that has no includes left. Unlike a compiler's, it keeps
/// comments, those within macros too. It is meant for source that a compiler has accepted.
class Preprocessor {
 public:
  /// Words that stay as they are, even where the source defines them.
  explicit Preprocessor(std::vector<std::string_view> kept_words) : kept_words_(std::move(kept_words)) {}

  /// Macros stay defined from call to call. The tokens point into the source and into this object.
  Tokens run(std::string_view source);

 private:
  struct Macro {
    bool takes_arguments = false;
    bool is_variadic = false;
    bool is_expanding = false;
    std::vector<std::string_view> parameters;
    Tokens body;
  };

  struct Conditional {
    bool is_active = false;
    bool is_decided = false;
  };

  bool is_active() const { return conditionals_.empty() || conditionals_.back().is_active; }
  void follow_conditional(const SourceLine& line);
  bool holds(const SourceLine& line);
  void define(TokenSpan operands);
  std::string_view keep(std::string text) { return made_text_.emplace_back(std::move(text)); }

  Tokens expand(TokenSpan input);
  Tokens substitute(const Macro& macro, TokenSpan arguments);

  std::vector<std::string_view> kept_words_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::vector<Conditional> conditionals_;
  std::deque<std::string> made_text_;
};

/// Splits at the commas outside brackets, into at most `limit` parts.
std::vector<TokenSpan> split_at_commas(TokenSpan tokens, size_t limit = SIZE_MAX);

}  // namespace raykiln::compute
