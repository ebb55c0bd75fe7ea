#include "io/obj/statements.h"

#include "core/text.h"

namespace raykiln::obj {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

/// The length of the blank that `text` starts with. Text pasted from a web page has no-break spaces, and
/// files joined with `cat` have byte-order marks inside.
size_t blank_length(std::string_view text) {
  if (is_visible_ascii(text[0])) return 0;
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r') || text[0] == '\x1A') return 1;
  return text.starts_with("\xC2\xA0") ? 2 : text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

std::string_view without_leading_blanks(std::string_view text) {
  while (!text.empty() && blank_length(text)) text.remove_prefix(blank_length(text));
  return text;
}

std::string_view without_trailing_blanks(std::string_view text) {
  while (!text.empty() && blank_length(text.substr(text.size() - 1))) text.remove_suffix(1);
  return text;
}

bool is_continued(std::string_view line) {
  return line.ends_with('\\') && without_comment(line).size() == line.size();
}

bool is_decimal(std::string_view word) {
  size_t at = 0;
  const auto skip = [&](char one, char other) {
    return at < word.size() && (word[at] == one || word[at] == other) && ++at;
  };
  const auto skip_digits = [&] {
    const size_t first = at;
    while (at < word.size() && is_digit(word[at])) ++at;
    return at - first;
  };
  skip('-', '+');
  size_t digits = skip_digits();
  if (skip('.', ',')) digits += skip_digits();
  if (skip('e', 'E')) {
    skip('-', '+');
    if (skip_digits() == 0) return false;
  }
  return digits > 0 && at == word.size();
}

/// "nan", "-inf", "Infinity", and Microsoft's "1.#QNAN" and "-nan(ind)".
bool is_not_finite(std::string_view word) {
  const std::string text = lowercase(word.substr(word.starts_with('-') || word.starts_with('+')));
  return text.starts_with("nan") || text.starts_with("inf") || text.starts_with("1.#") ||
         text.starts_with("1,#");
}

}  // namespace

// ZBrush ends its files with a NUL. A run of them is what a failed download leaves.
StatementReader::StatementReader(std::string_view text, size_t first_line) : rest_(text), line_(first_line) {
  if (rest_.ends_with('\0')) rest_.remove_suffix(1);
}

std::string_view StatementReader::next_line() {
  size_t end = 0;
  while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') ++end;
  const std::string_view line = rest_.substr(0, end);
  statement_.unterminated = end == rest_.size();
  // A file converted to CRLF twice ends its lines in two returns.
  const std::string_view ending = rest_.substr(end, 3);
  rest_.remove_prefix(end + (ending == "\r\r\n" ? 3 : ending.starts_with("\r\n") ? 2 : !ending.empty()));
  ++line_;
  return without_trailing_blanks(without_leading_blanks(line));
}

const Statement* StatementReader::next() {
  while (!rest_.empty()) {
    statement_.line = line_;
    std::string_view text = next_line();
    // That NUL may have moved inside, if the file was edited or joined to another.
    if (text.starts_with('\0') && text.find('\0', 1) == std::string_view::npos && !statement_.unterminated)
      text.remove_prefix(1);
    if (text.empty() || (text[0] == '#' && !text.starts_with("#MRGB "))) continue;
    if (is_continued(text)) {
      joined_.clear();
      for (; is_continued(text); text = next_line()) joined_.append(text.substr(0, text.size() - 1)) += ' ';
      text = without_trailing_blanks(joined_.append(text));
    }
    statement_.keyword = take_word(text);
    for (char& c : statement_.keyword)
      if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    statement_.arguments = without_leading_blanks(text);
    return &statement_;
  }
  return nullptr;
}

std::string_view take_word(std::string_view& text) {
  text = without_leading_blanks(text);
  size_t end = 0;
  while (end < text.size() && (is_visible_ascii(text[end]) || !blank_length(text.substr(end)))) ++end;
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  return word;
}

std::string_view take_value(std::string_view& text) {
  std::string_view word = take_word(text);
  if (const size_t comment = word.find('#'); comment != std::string_view::npos && !is_not_finite(word)) {
    word = word.substr(0, comment);
    text = {};
  }
  if (word.size() > 1 && word.back() == ',') word.remove_suffix(1);
  return word;
}

std::string_view without_comment(std::string_view name) {
  for (size_t at = name.find('#', 1); at != std::string_view::npos; at = name.find('#', at + 1))
    if (blank_length(name.substr(at - 1)) && (at + 1 == name.size() || !is_digit(name[at + 1])))
      return without_trailing_blanks(name.substr(0, at));
  return name.starts_with("# ") ? std::string_view() : name;
}

NumberKind append_number(std::string_view word, std::string& line) {
  if (!is_decimal(word)) {
    line += " 0";
    return is_not_finite(word) ? NumberKind::not_finite : NumberKind::invalid;
  }
  line += ' ';
  line += word;
  std::replace(line.end() - word.size(), line.end(), ',', '.');
  return NumberKind::finite;
}

}  // namespace raykiln::obj
