#include "compute/controls.h"

#include <charconv>

#include "compute/numbers.h"
#include "core/error.h"
#include "core/text.h"

namespace raykiln {
namespace {

using Widget = KernelControl::Widget;

class CommentReader {
 public:
  explicit CommentReader(const compute::Parameter& parameter)
      : parameter_(parameter), rest_(parameter.comment) {}

  KernelControl read() {
    KernelControl control{parameter_};
    bool is_flag = parameter_.type == "bool", is_color = false;
    if (accept("=")) {
      is_flag |= rest_.starts_with("true") || rest_.starts_with("false");
      control.default_value = read_default();
    }
    for (bool found = true; found;) {
      if (read_range(control)) continue;
      if (accept_word("color") || accept_word("colour"))
        is_color = true;
      else if (accept_word("checkbox"))
        is_flag = true;
      else if (accept_word("log"))
        control.logarithmic = true;
      else
        found = accept_word("slider");
    }
    accept(",") || accept(";") || accept(":");
    control.description = rest_;

    const compute::NumberType& type = parameter_.number;
    const bool is_float = type.kind == compute::NumberType::Kind::floating;
    is_flag |= !is_float && control.range == std::array{0.0, 1.0};
    control.widget = is_color && is_float && (type.components == 3 || type.components == 4) ? Widget::color
                     : is_flag && type.components == 1                                      ? Widget::checkbox
                     : control.range                                                        ? Widget::slider
                                                                                            : Widget::drag;

    std::vector<double>& value = control.default_value;
    if (value.size() == 1) value.assign(type.components, double(value[0]));
    if (value.size() == 3 && type.components == 4 && control.widget == Widget::color) value.push_back(1);
    if (const auto wanted = number_mismatch(parameter_, value); wanted && !value.empty())
      fail("expected " + *wanted);
    return control;
  }

 private:
  [[noreturn]] void fail(std::string_view complaint) const {
    throw Error("{}: parameter '{} {}' has the comment \"{}\": {}", parameter_.place, parameter_.type,
                parameter_.name, parameter_.comment, complaint);
  }

  void skip(size_t length) { rest_ = trim(rest_.substr(length)); }

  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    skip(text.size());
    return true;
  }

  bool has_letter_at(size_t index) const {
    return index < rest_.size() && std::isalnum(static_cast<unsigned char>(rest_[index]));
  }
  bool accept_word(std::string_view word) { return !has_letter_at(word.size()) && accept(word); }

  /// As C writes it, or `true` or `false`.
  std::optional<double> read_number() {
    if (accept_word("true")) return 1;
    if (accept_word("false")) return 0;
    std::string_view digits = rest_;
    const double sign = digits.starts_with('-') ? -1 : 1;
    digits.remove_prefix(digits.starts_with('-') || digits.starts_with('+'));
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    digits.remove_prefix(is_hex ? 2 : 0);
    double value = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value,
                                                is_hex ? std::chars_format::hex : std::chars_format::general);
    if (failure != std::errc() || digits.starts_with('-')) return std::nullopt;
    size_t length = end - rest_.data();
    length += rest_.substr(length).find_first_of("fFuU") == 0;
    if (has_letter_at(length)) return std::nullopt;
    skip(length);
    return sign * value;
  }

  /// Empty unless numbers and commas lead up to `close`.
  std::vector<double> read_list(std::string_view close) {
    std::vector<double> values;
    do {
      const auto value = read_number();
      if (!value) return {};
      values.push_back(*value);
    } while (accept(","));
    return accept(close) ? values : std::vector<double>{};
  }

  std::vector<double> read_default() {
    accept("(" + parameter_.type + ")") || accept("make_" + parameter_.type);
    std::vector<double> values;
    if (accept("("))
      values = read_list(")");
    else if (accept("["))
      values = read_list("]");
    else if (accept("{"))
      values = read_list("}");
    else if (const auto value = read_number())
      values = {*value};
    // Such as "1/3" or "0,5", which would otherwise be taken as 1 or 0 and some text.
    const std::string_view after_sign = trim(rest_.substr(std::min<size_t>(1, rest_.size())));
    const bool goes_on = rest_.find_first_of("/*+-,.") == 0 && after_sign.find_first_of("0123456789.") == 0;
    if (values.empty() || goes_on || rest_.starts_with('*'))
      fail("after \"=\", expected a number such as 0.5, several such as (1, 0, 0, 1), true or false");
    return values;
  }

  bool read_range(KernelControl& control) {
    const std::string_view start = rest_;
    if (!accept("[")) return false;
    const std::vector<double> ends = read_list("]");
    if (ends.size() == 2 && ends[0] < ends[1]) {
      control.range = {ends[0], ends[1]};
      return true;
    }
    rest_ = start;
    // Brackets with no default before them, or that hold words, are ordinary text.
    if (!control.default_value.empty() && trim(start.substr(1)).find_first_of("+-.0123456789") == 0)
      fail("expected a range such as [0.1, 20], with the lower end first");
    return false;
  }

  const compute::Parameter& parameter_;
  std::string_view rest_;
};

}  // namespace

KernelControl read_control(const compute::Parameter& parameter) {
  if (parameter.kind == compute::ParameterKind::number) return CommentReader(parameter).read();
  const bool is_buffer = parameter.kind == compute::ParameterKind::buffer;
  return {.parameter = parameter,
          .widget = is_buffer                                           ? Widget::buffer_file
                    : parameter.kind == compute::ParameterKind::texture ? Widget::texture_file
                                                                        : Widget::image,
          .description = parameter.comment};
}

}  // namespace raykiln
