#include "compute/source/wide_longs.h"

#include <utility>

#include "compute/source/tokens.h"

namespace raykiln::compute {
namespace {

constexpr size_t nowhere = std::string_view::npos;

/// Whether the specifiers around this `long` hold no second one, and no `double`.
bool is_lone_long(const Tokens& tokens, size_t index) {
  for (const int step : {-1, 1}) {
    size_t i = index + step;
    const auto stands_between = [&](const Token& token) {
      return token.is("unsigned") || token.is("signed") || token.is("int") || token.is("const");
    };
    while (i < tokens.size() && stands_between(tokens[i])) i += step;
    if (i < tokens.size() && (tokens[i].is("long") || tokens[i].is("double"))) return false;
  }
  return true;
}

/// Where "long" begins in a word such as `make_ulong2`.
size_t long_in_vector_name(std::string_view word) {
  std::string_view rest = word.substr(word.starts_with("make_") ? 5 : 0);
  rest.remove_prefix(rest.starts_with('u'));
  const bool is_vector = rest.size() == 5 && rest.starts_with("long") && rest[4] >= '1' && rest[4] <= '4';
  return is_vector ? word.size() - 5 : nowhere;
}

/// Where the one L is in a literal such as `1ul`.
size_t l_in_integer(std::string_view number) {
  const size_t at = number.find_first_of("lL");
  const bool is_hex = number.starts_with("0x") || number.starts_with("0X");
  return at == number.find_last_of("lL") && number.find_first_of(is_hex ? ".pP_" : ".eE_") == nowhere
             ? at
             : nowhere;
}

}  // namespace

std::string with_wide_longs(std::string_view source) {
  const Tokens tokens = without_comments(tokenize(source));
  std::string result;
  const char* copied = source.data();
  const auto insert = [&](const char* place, std::string_view text) {
    result.append(std::exchange(copied, place), place).append(text);
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    if (text == "long" && is_lone_long(tokens, i)) insert(text.data(), "long ");
    if (const size_t at = long_in_vector_name(text); at != nowhere) insert(&text[at], "long");
    if (const size_t at = tokens[i].kind == Token::Kind::number ? l_in_integer(text) : nowhere; at != nowhere)
      insert(&text[at], text.substr(at, 1));
  }
  return result.append(copied, source.data() + source.size());
}

}  // namespace raykiln::compute
