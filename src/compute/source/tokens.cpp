#include "compute/source/tokens.h"

#include <algorithm>
#include <cctype>
#include <iterator>

namespace raykiln::compute {
namespace {

bool is_word_letter(unsigned char c) { return std::isalnum(c) || c == '_' || c >= 0x80; }

/// The length up to the first `stop` or line end that no backslash escapes.
size_t length_until(std::string_view text, char stop) {
  size_t n = 1;
  while (n < text.size() && text[n] != stop && text[n] != '\n')
    n += text[n] == '\\' && (stop != '\n' || text.substr(n + 1).starts_with('\n')) ? 2 : 1;
  return std::min(n, text.size());
}

/// It looks at one letter before each `starts_with`, whose calls would take most of the time.
Token first_token(std::string_view text) {
  const auto take = [&](Token::Kind kind, size_t length) { return Token{kind, text.substr(0, length)}; };
  const unsigned char first = text[0];
  if (first == '\n') return take(Token::Kind::line_end, 1);
  if (first == '/' && text.starts_with("//")) return take(Token::Kind::comment, length_until(text, '\n'));
  if (first == '/' && text.starts_with("/*"))
    return take(Token::Kind::comment, std::min(text.find("*/", 2), text.size()) + 2);
  if (first == '"' || first == '\'') {
    const size_t length = length_until(text, text[0]);
    return take(Token::Kind::quoted, length + text.substr(length).starts_with(text[0]));
  }
  if (is_word_letter(first)) {
    const bool is_number = std::isdigit(first);
    size_t n = 1;
    while (n < text.size() && (is_word_letter(text[n]) || (is_number && (text[n] == '.' || text[n] == '\''))))
      ++n;
    return take(is_number ? Token::Kind::number : Token::Kind::word, n);
  }
  for (const std::string_view symbol : {"...", "##", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "::"})
    if (symbol[0] == text[0] && text.starts_with(symbol)) return take(Token::Kind::symbol, symbol.size());
  return take(Token::Kind::symbol, 1);
}

}  // namespace

Tokens tokenize(std::string_view source) {
  Tokens tokens;
  int line = 1;
  bool follows_space = false, starts_line = true;
  while (!source.empty()) {
    if (source[0] == '\\' && source.starts_with("\\\n")) {
      source.remove_prefix(2);
      ++line;
      starts_line = true;
    } else if (source[0] != '\n' && std::isspace(static_cast<unsigned char>(source[0]))) {
      source.remove_prefix(1);
      follows_space = true;
    } else {
      Token& token = tokens.emplace_back(first_token(source));
      token.line = line;
      token.follows_space = follows_space;
      token.starts_line = starts_line;
      line += std::count(token.text.begin(), token.text.end(), '\n');
      follows_space = token.kind == Token::Kind::comment;
      starts_line = token.kind == Token::Kind::line_end;
      source.remove_prefix(token.text.size());
    }
  }
  tokens.push_back({.kind = Token::Kind::line_end, .text = source, .line = line});
  return tokens;
}

std::vector<SourceLine> split_lines(TokenSpan tokens) {
  const auto is_code = [](const Token& token) { return token.kind != Token::Kind::comment; };
  std::vector<SourceLine> lines;
  for (auto begin = tokens.begin(), end = begin; end != tokens.end(); ++end) {
    if (end->kind != Token::Kind::line_end) continue;
    SourceLine& line = lines.emplace_back(SourceLine{{begin, end}, *end});
    if (const auto hash = std::find_if(begin, end, is_code); hash->is("#")) {
      const auto name = std::find_if(hash + 1, end, is_code);
      line.directive = name == end ? hash->text : name->text;
      if (name != end) line.operands = {name + 1, end};
    }
    begin = end + 1;
  }
  return lines;
}

Tokens without_comments(TokenSpan tokens) {
  Tokens code;
  std::copy_if(tokens.begin(), tokens.end(), std::back_inserter(code),
               [](const Token& token) { return token.kind != Token::Kind::comment; });
  return code;
}

size_t closing_bracket(TokenSpan tokens, size_t open) {
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    depth += tokens[i].is("(") || tokens[i].is("[") || tokens[i].is("{");
    depth -= tokens[i].is(")") || tokens[i].is("]") || tokens[i].is("}");
    if (depth == 0) return i;
  }
  return tokens.size();
}

}  // namespace raykiln::compute
