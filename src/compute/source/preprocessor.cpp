#include "compute/source/preprocessor.h"

#include <algorithm>
#include <cstdlib>

#include "compute/source/condition.h"

namespace raykiln::compute {
namespace {

void append(Tokens& target, TokenSpan more) { target.insert(target.end(), more.begin(), more.end()); }

std::string unquoted(std::string_view literal) {
  std::string text;
  for (size_t i = 1; i + 1 < literal.size(); ++i) text += literal[literal[i] == '\\' ? ++i : i];
  return text;
}

}  // namespace

std::vector<TokenSpan> split_at_commas(TokenSpan tokens, size_t limit) {
  std::vector<TokenSpan> parts;
  size_t begin = 0;
  for (size_t i = 0; i < tokens.size() && parts.size() + 1 < limit; ++i) {
    if (tokens[i].is("(")) {
      i = closing_bracket(tokens, i);
    } else if (tokens[i].is(",")) {
      parts.push_back(tokens.subspan(begin, i - begin));
      begin = i + 1;
    }
  }
  parts.push_back(tokens.subspan(begin));
  return parts;
}

Tokens Preprocessor::run(std::string_view source) {
  const Tokens tokens = tokenize(source);
  Tokens output, pending;
  std::string_view file;
  int line_shift = 0;
  for (const SourceLine& line : split_lines(tokens)) {
    if (line.directive.starts_with("if") || line.directive.starts_with("el") || line.directive == "endif") {
      follow_conditional(line);
    } else if (!is_active() || (!line.directive.empty() && line.operands.empty())) {
      continue;
    } else if (line.directive.empty()) {
      for (Token token : line.tokens) {
        token.file = file;
        token.line += line_shift;
        pending.push_back(token);
      }
    } else if (line.directive == "line") {
      // The cap leaves room to count the lines that follow.
      const long number = std::strtol(std::string(line.operands[0].text).c_str(), nullptr, 10);
      line_shift = int(std::clamp(number, 0L, 1L << 30)) - line.end.line - 1;
      if (line.operands.size() > 1) file = keep(unquoted(line.operands[1].text));
    } else if (line.directive == "define" || line.directive == "undef") {
      append(output, expand(pending));
      pending.clear();
      macros_.erase(line.operands[0].text);
      if (line.directive == "define") define(line.operands);
    }
  }
  append(output, expand(pending));
  return output;
}

void Preprocessor::follow_conditional(const SourceLine& line) {
  if (line.directive.starts_with("if")) conditionals_.push_back({.is_decided = !is_active()});
  if (conditionals_.empty()) return;
  if (line.directive == "endif") return conditionals_.pop_back();
  Conditional& conditional = conditionals_.back();
  conditional.is_active = !conditional.is_decided && holds(line);
  conditional.is_decided |= conditional.is_active;
}

bool Preprocessor::holds(const SourceLine& line) {
  if (line.directive == "else") return true;
  const Tokens operands = without_comments(line.operands);
  if (operands.empty()) return false;
  if (line.directive.ends_with("def"))
    return macros_.contains(operands[0].text) != line.directive.ends_with("ndef");

  Tokens resolved;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].is("defined") && i + 1 < operands.size()) {
      const bool bracketed = operands[i + 1].is("(") && i + 2 < operands.size();
      resolved.push_back(
          {Token::Kind::number, macros_.contains(operands[i + 1 + bracketed].text) ? "1" : "0"});
      i += bracketed ? 3 : 1;
    } else {
      resolved.push_back(operands[i]);
    }
  }
  return evaluate_condition(without_comments(expand(resolved)));
}

void Preprocessor::define(TokenSpan operands) {
  if (std::find(kept_words_.begin(), kept_words_.end(), operands[0].text) != kept_words_.end()) return;
  Macro macro;
  size_t body = 1;
  if (operands.size() > 1 && operands[1].is("(") && !operands[1].follows_space) {
    macro.takes_arguments = true;
    for (body = 2; body < operands.size() && !operands[body - 1].is(")"); ++body) {
      if (operands[body].kind == Token::Kind::word) macro.parameters.push_back(operands[body].text);
      if (!operands[body].is("...")) continue;
      macro.is_variadic = true;
      if (operands[body - 1].kind != Token::Kind::word) macro.parameters.emplace_back("__VA_ARGS__");
    }
  }
  macro.body.assign(operands.begin() + body, operands.end());
  // A comment after a constant describes the constant, not the places that use it.
  if (without_comments(macro.body).size() < 2) macro.body = without_comments(macro.body);
  macros_[operands[0].text] = std::move(macro);
}

Tokens Preprocessor::expand(TokenSpan input) {
  Tokens output;
  for (size_t i = 0; i < input.size(); ++i) {
    const Token& use = input[i];
    output.push_back(use);
    // A replacement may end in the name of a macro whose arguments follow it, so the last token is tried
    // again.
    for (bool is_first = true; !output.empty() && output.back().kind == Token::Kind::word; is_first = false) {
      const auto found = macros_.find(output.back().text);
      if (found == macros_.end() || found->second.is_expanding) break;
      Macro& macro = found->second;
      TokenSpan arguments;
      if (macro.takes_arguments) {
        if (i + 1 == input.size() || !input[i + 1].is("(")) break;
        const size_t close = closing_bracket(input, i + 1);
        if (close == input.size()) break;
        arguments = input.subspan(i + 2, close - i - 2);
        i = close;
      } else if (!is_first) {
        break;
      }
      Tokens replacement = substitute(macro, arguments);
      for (Token& token : replacement) {
        token.file = use.file;
        token.line = use.line;
      }
      output.pop_back();
      macro.is_expanding = true;
      append(output, expand(replacement));
      macro.is_expanding = false;
    }
  }
  return output;
}

Tokens Preprocessor::substitute(const Macro& macro, TokenSpan arguments) {
  std::vector<TokenSpan> values =
      split_at_commas(arguments, macro.is_variadic ? macro.parameters.size() : SIZE_MAX);
  values.resize(macro.parameters.size());
  Tokens result;
  bool left_is_empty = true;
  for (size_t i = 0; i < macro.body.size(); ++i) {
    const Token& token = macro.body[i];
    if (token.is("##")) continue;
    if (token.is("#") && macro.takes_arguments) {
      result.push_back({Token::Kind::quoted, "\"\""});  // No signature depends on a string's text.
      ++i;
      continue;
    }
    const bool joins_left = i > 0 && macro.body[i - 1].is("##");
    const bool joins_right = i + 1 < macro.body.size() && macro.body[i + 1].is("##");
    const size_t index =
        std::find(macro.parameters.begin(), macro.parameters.end(), token.text) - macro.parameters.begin();
    Tokens piece{token};
    if (index < values.size())
      piece = joins_left || joins_right ? without_comments(values[index]) : expand(values[index]);

    if (joins_left && !left_is_empty && result.back().is(",")) {  // GNU's `, ##__VA_ARGS__`.
      if (piece.empty()) result.pop_back();
      append(result, piece);
    } else if (joins_left && !left_is_empty && !piece.empty()) {
      result.back().text = keep(std::string(result.back().text).append(piece[0].text));
      append(result, TokenSpan(piece).subspan(1));
    } else {
      append(result, piece);
    }
    left_is_empty = result.empty() || (piece.empty() && (!joins_left || left_is_empty));
  }
  return result;
}

}  // namespace raykiln::compute
