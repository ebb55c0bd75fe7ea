#include "compute/source/private_names.h"

#include <set>

#include "compute/source/tokens.h"

namespace raykiln::compute {
namespace {

using NameSet = std::set<std::string_view>;

bool is_any_of(const Token& token, std::string_view symbols) {
  return token.kind == Token::Kind::symbol && token.text.size() == 1 &&
         symbols.find(token.text[0]) != std::string_view::npos;
}

struct Declarations {
  NameSet names;
  std::set<const char*> members;  ///< Where structs declare theirs, which may be called like those names.
};

void read_braces(TokenSpan before, TokenSpan body, Declarations& found) {
  const auto follows = [&](std::string_view keyword) {
    return (!before.empty() && before.back().is(keyword)) ||
           (before.size() > 1 && before.rbegin()[1].is(keyword));
  };
  for (size_t i = 1; i + 1 < body.size(); ++i) {
    if (body[i].kind != Token::Kind::word) continue;
    if (follows("enum") && is_any_of(body[i - 1], "{,")) found.names.insert(body[i].text);
    if ((follows("struct") || follows("union")) && is_any_of(body[i + 1], ";,["))
      found.members.insert(body[i].text.data());
  }
}

Declarations top_level_declarations(TokenSpan code) {
  Declarations found;
  bool is_initializer = false;
  for (size_t i = 0; i < code.size(); ++i) {
    const Token& token = code[i];
    if (is_any_of(token, "({[")) {
      const size_t close = std::min(closing_bracket(code, i), code.size() - 1);
      if (token.is("{")) read_braces(code.first(i), code.subspan(i, close + 1 - i), found);
      i = close;
    } else if (is_any_of(token, "=,;")) {
      is_initializer = token.is("=");
    } else if (token.kind == Token::Kind::word && !is_initializer && i > 0 && i + 1 < code.size() &&
               is_any_of(code[i + 1], "({[=,;") && !token.text.starts_with("__") && !token.is("struct") &&
               !token.is("union") && !token.is("enum")) {
      found.names.insert(token.text);
    }
  }
  return found;
}

}  // namespace

std::string with_private_names(std::string_view source, std::string_view suffix) {
  const Tokens tokens = without_comments(tokenize(source));
  Tokens code;
  NameSet macros;
  for (const SourceLine& line : split_lines(tokens)) {
    if (line.directive.empty()) code.insert(code.end(), line.tokens.begin(), line.tokens.end());
    if (line.directive == "define" && !line.operands.empty()) macros.insert(line.operands[0].text);
  }
  const Declarations declared = top_level_declarations(code);

  std::string text;
  const char* copied = source.data();
  for (size_t i = 1; i < tokens.size(); ++i) {
    const std::string_view word = tokens[i].text;
    const bool is_member = tokens[i - 1].is(".") || declared.members.contains(word.data()) ||
                           (i > 1 && tokens[i - 2].is("-") && tokens[i - 1].is(">"));
    if (!macros.contains(word) && (is_member || !declared.names.contains(word))) continue;
    text.append(copied, word.data() + word.size()).append(suffix);
    copied = word.data() + word.size();
  }
  return text.append(copied, source.data() + source.size());
}

}  // namespace raykiln::compute
