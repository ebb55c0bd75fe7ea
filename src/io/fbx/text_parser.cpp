#include <algorithm>
#include <cctype>

#include "io/fbx/records.h"

namespace raykiln::fbx {
namespace {

class TextParser {
 public:
  explicit TextParser(std::string_view text) : text_(text), rest_(text) {}

  RecordFile parse() {
    RecordFile file{.version = declared_version()};
    require_supported_version(file.version);
    while (skip_blanks()) read_record(file.root, 1);
    return file;
  }

 private:
  /// Found before parsing, so that an old file is refused for its age and not for its syntax.
  int64_t declared_version() const {
    constexpr size_t header_bytes = 1 << 14;
    const std::string_view header = text_.substr(0, header_bytes);
    const auto number_after = [&](std::string_view label) {
      Value value;
      if (const size_t at = header.find(label); at != std::string_view::npos) {
        std::string_view rest = header.substr(at + label.size());
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
        take_number(rest, value);
      }
      return value.real;
    };
    if (const double version = number_after("FBXVersion:"); version >= 1000 && version < 1e5)
      return int64_t(version);
    if (const double version = number_after("; FBX "); version >= 1 && version < 100)
      return std::llround(version * 1000);
    return 7400;
  }

  [[noreturn]] void fail(std::string_view what) const {
    if (rest_.find_first_of("}\r\n") == std::string_view::npos)
      throw Error("the file is cut off, or is not FBX: {}", what);
    throw Error("line {}: {}", 1 + std::count(text_.data(), rest_.data(), '\n'), what);
  }

  /// False at the end of the file.
  bool skip_blanks() {
    while (!rest_.empty() && (uint8_t(rest_[0]) <= ' ' || rest_[0] == ';'))
      rest_.remove_prefix(rest_[0] == ';' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
    return !rest_.empty();
  }

  bool accept(char sign) {
    if (!skip_blanks() || rest_[0] != sign) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view next_word() const {
    const auto is_letter = [](uint8_t c) { return std::isalnum(c) || c == '_' || c == '|' || c == '-'; };
    return rest_.substr(0, std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
  }
  bool is_at_name() const { return rest_.substr(next_word().size()).starts_with(':'); }

  std::string_view take_until(char sign, std::string_view what) {
    const size_t end = rest_.find(sign);
    if (end == std::string_view::npos) throw Error("the file is cut off: {} is never closed", what);
    const std::string_view taken = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return taken;
  }

  void read_record(Record& parent, size_t depth) {
    if (depth > limits::node_depth)
      throw Error("its records are nested more than {} deep", limits::node_depth);
    Record record{next_word()};
    if (!record || !is_at_name()) fail("expected a name and a colon");
    rest_.remove_prefix(record.name.size() + 1);
    while (skip_blanks() && rest_[0] != '{' && rest_[0] != '}' && !is_at_name())
      if (!accept(',')) record.values.push_back(read_value());
    if (accept('{'))
      while (!accept('}')) {
        if (rest_.empty()) fail("a brace is never closed");
        read_record(record, depth + 1);
      }
    parent.children.push_back(std::move(record));
  }

  Value read_value() {
    if (accept('"')) return {.kind = Value::Kind::text, .data = take_until('"', "a quotation mark")};
    Value value;
    if (accept('*')) {
      if (!take_number(rest_, value) || !accept('{')) fail("expected an array's length and a brace");
      if (accept('a') && !accept(':')) fail("expected \"a:\"");
      return {.kind = Value::Kind::text_array,
              .count = uint32_t(value.integer),
              .data = take_until('}', "a brace")};
    }
    if (take_number(rest_, value)) return value;
    value = {.kind = Value::Kind::text, .data = next_word()};
    if (value.data.empty()) fail("expected a value");
    rest_.remove_prefix(value.data.size());
    return value;
  }

  std::string_view text_, rest_;
};

}  // namespace

RecordFile parse_text(std::string_view text) { return TextParser(text).parse(); }

}  // namespace raykiln::fbx
