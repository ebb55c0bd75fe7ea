#include "compute/source/condition.h"

#include <cstdint>
#include <cstdlib>
#include <string>

namespace raykiln::compute {
namespace {

struct BinaryOperator {
  std::string_view symbol;
  int precedence;
  int64_t (*apply)(int64_t, int64_t);
};

// Unsigned arithmetic wraps, where signed overflow would be undefined.
constexpr BinaryOperator binary_operators[] = {
    {"||", 1, [](int64_t a, int64_t b) -> int64_t { return a || b; }},
    {"&&", 2, [](int64_t a, int64_t b) -> int64_t { return a && b; }},
    {"|", 3, [](int64_t a, int64_t b) -> int64_t { return a | b; }},
    {"^", 4, [](int64_t a, int64_t b) -> int64_t { return a ^ b; }},
    {"&", 5, [](int64_t a, int64_t b) -> int64_t { return a & b; }},
    {"==", 6, [](int64_t a, int64_t b) -> int64_t { return a == b; }},
    {"!=", 6, [](int64_t a, int64_t b) -> int64_t { return a != b; }},
    {"<", 7, [](int64_t a, int64_t b) -> int64_t { return a < b; }},
    {">", 7, [](int64_t a, int64_t b) -> int64_t { return a > b; }},
    {"<=", 7, [](int64_t a, int64_t b) -> int64_t { return a <= b; }},
    {">=", 7, [](int64_t a, int64_t b) -> int64_t { return a >= b; }},
    {"<<", 8, [](int64_t a, int64_t b) -> int64_t { return uint64_t(a) << (b & 63); }},
    {">>", 8, [](int64_t a, int64_t b) -> int64_t { return a >> (b & 63); }},
    {"+", 9, [](int64_t a, int64_t b) -> int64_t { return uint64_t(a) + b; }},
    {"-", 9, [](int64_t a, int64_t b) -> int64_t { return uint64_t(a) - b; }},
    {"*", 10, [](int64_t a, int64_t b) -> int64_t { return uint64_t(a) * b; }},
    {"/", 10, [](int64_t a, int64_t b) -> int64_t { return b == 0    ? 0
                                                           : b == -1 ? -uint64_t(a)
                                                                     : a / b; }},
    {"%", 10, [](int64_t a, int64_t b) -> int64_t { return b == 0 || b == -1 ? 0 : a % b; }},
};

class ConditionParser {
 public:
  explicit ConditionParser(TokenSpan tokens) : rest_(tokens) {}

  int64_t conditional() {
    const int64_t condition = binary(1);
    if (!accept("?")) return condition;
    const int64_t if_true = conditional();
    accept(":");
    const int64_t if_false = conditional();
    return condition ? if_true : if_false;
  }

 private:
  bool accept(std::string_view symbol) {
    if (rest_.empty() || !rest_[0].is(symbol)) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  const BinaryOperator* accept_operator(int lowest_precedence) {
    for (const BinaryOperator& candidate : binary_operators)
      if (candidate.precedence >= lowest_precedence && accept(candidate.symbol)) return &candidate;
    return nullptr;
  }

  int64_t binary(int lowest_precedence) {
    int64_t value = unary();
    while (const BinaryOperator* found = accept_operator(lowest_precedence))
      value = found->apply(value, binary(found->precedence + 1));
    return value;
  }

  int64_t unary() {
    if (accept("!")) return !unary();
    if (accept("~")) return ~unary();
    if (accept("-")) return -uint64_t(unary());
    if (accept("+")) return unary();
    if (accept("(")) {
      const int64_t value = conditional();
      accept(")");
      return value;
    }
    if (rest_.empty()) return 0;
    const Token token = rest_[0];
    rest_ = rest_.subspan(1);
    if (token.kind == Token::Kind::number) return std::strtoull(std::string(token.text).c_str(), nullptr, 0);
    if (token.kind == Token::Kind::quoted && token.text.size() == 3) return token.text[1];
    // The operands of something like __has_builtin.
    if (!rest_.empty() && rest_[0].is("("))
      rest_ = rest_.subspan(std::min(closing_bracket(rest_, 0) + 1, rest_.size()));
    return token.is("true");
  }

  TokenSpan rest_;
};

}  // namespace

bool evaluate_condition(TokenSpan tokens) { return ConditionParser(tokens).conditional() != 0; }

}  // namespace raykiln::compute
