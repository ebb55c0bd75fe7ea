#include "io/toml_tree.h"

#include <toml++/toml.h>

#include <algorithm>

#include "core/log.h"
#include "core/text.h"
#include "io/limits.h"

namespace raykiln {
namespace {

class TomlSource {
 public:
  TomlSource(std::string_view text, std::string name, bool is_file)
      : text_(text), name_(std::move(name)), file_(is_file ? std::make_shared<const Path>(name_) : nullptr) {
    for (size_t i = 0; i < text.size(); ++i) {
      const size_t code_points = i - continuations_.size();
      if (text[i] == '\n') line_starts_.push_back(code_points + 1);
      if ((text[i] & 0xC0) == 0x80) continuations_.push_back(code_points);
    }
  }

  std::string place(const toml::source_position& position) const {
    return file_ ? fmt::format("{}:{}", name_, position.line) : name_;
  }

  std::string_view line(const toml::source_position& position) const {
    return trim(between({position.line, 1}, {position.line + 1, 1}));
  }

  TomlNode convert(const toml::node& node) const {
    TomlNode result{.kind = TomlNode::Kind::value, .origin = {place(node.source().begin), {}, file_}};
    const toml::table* table = node.as_table();
    if (table) {
      result.kind = TomlNode::Kind::table;
      result.children = convert_entries(*table);
    } else if (node.is_array_of_tables()) {
      result.kind = TomlNode::Kind::list;
      for (const toml::node& item : *node.as_array()) result.children.push_back(convert(item));
    } else if (auto value = plain_value(node)) {
      result.value = std::move(*value);
      result.is_integer = node.is_integer();
    } else if (!node.is_array() || !join_rows(*node.as_array(), result)) {
      result.kind = TomlNode::Kind::unusable;
    }
    result.origin.typed = on_one_line(between(node.source().begin, node.source().end));
    return result;
  }

 private:
  static std::optional<Value> plain_value(const toml::node& node) {
    if (node.is_boolean()) return node.as_boolean()->get();
    if (node.is_string()) return node.as_string()->get();
    if (node.is_number()) return Numbers{number(node)};
    if (!node.is_array()) return std::nullopt;
    Numbers numbers;
    Words words;
    for (const toml::node& item : *node.as_array()) {
      if (item.is_number()) numbers.push_back(number(item));
      if (item.is_string()) words.push_back(item.as_string()->get());
    }
    if (numbers.size() == node.as_array()->size()) return numbers;
    if (words.size() == node.as_array()->size()) return words;
    return std::nullopt;
  }

  /// False unless all items are lists of equally many numbers.
  static bool join_rows(const toml::array& rows, TomlNode& result) {
    Numbers all;
    size_t length = 0;
    for (const toml::node& row : rows) {
      const std::optional<Value> value = row.is_array() ? plain_value(row) : std::nullopt;
      const Numbers* numbers = value ? std::get_if<Numbers>(&*value) : nullptr;
      if (!numbers || numbers->empty() || (length > 0 && numbers->size() != length)) return false;
      length = numbers->size();
      all.insert(all.end(), numbers->begin(), numbers->end());
    }
    result.value = std::move(all);
    result.row = int(length);
    return true;
  }

  static double number(const toml::node& node) {
    return node.is_integer() ? double(node.as_integer()->get()) : node.as_floating_point()->get();
  }

  static std::string on_one_line(std::string_view text) {
    std::string result;
    for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(std::min(end + 1, text.size()))) {
      end = text.find('\n');
      result += fmt::format("{}{}", result.empty() ? "" : " ", trim(text.substr(0, end)));
    }
    return result;
  }

  std::vector<TomlNode> convert_entries(const toml::table& table) const {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, child] : table) entries.emplace_back(&key, &child);
    std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    std::vector<TomlNode> children;
    children.reserve(entries.size());
    for (const auto& [key, child] : entries) children.emplace_back(convert(*child)).key = key->str();
    return children;
  }

  /// The parser counts columns in code points. A script may write a whole scene on one line, so none is
  /// scanned.
  size_t offset(const toml::source_position& position) const {
    if (position.line == 0 || position.line > line_starts_.size()) return text_.size();
    const size_t code_points = line_starts_[position.line - 1] + std::max<size_t>(position.column, 1) - 1;
    const size_t more_bytes = std::ranges::upper_bound(continuations_, code_points) - continuations_.begin();
    return std::min(code_points + more_bytes, text_.size());
  }

  std::string_view between(const toml::source_position& begin, const toml::source_position& end) const {
    const size_t first = offset(begin);
    return text_.substr(first, std::max(first, offset(end)) - first);
  }

  std::string_view text_;
  std::string name_;
  std::shared_ptr<const Path> file_;
  /// Both in code points: where each line starts, and how many have begun before each continuation byte.
  std::vector<size_t> line_starts_{0}, continuations_;
};

/// The parser limits how deep brackets nest, but it follows the dots of a key until its stack overflows.
void check_key_depth(std::string_view text, const Path& file) {
  size_t dots = 0, line = 1;
  for (const char c : text) {
    line += c == '\n';
    dots = c == '\n' || c == ',' ? 0 : dots + (c == '.');
    if (dots > limits::node_depth)
      throw Error("{}:{}: keys are nested more than {} deep", file.string(), line, limits::node_depth);
  }
}

}  // namespace

const TomlNode* TomlNode::find(std::string_view child_key) const {
  for (const TomlNode& child : children)
    if (child.key == child_key) return &child;
  return nullptr;
}

TomlNode parse_toml_file(std::string_view text, const Path& file) {
  check_key_depth(text, file);
  // The parser's positions fall one short at the very end of a text.
  const std::string padded = std::string(without_byte_order_mark(text)) + "\n";
  const TomlSource source(padded, file.string(), true);
  try {
    return source.convert(toml::parse(padded));
  } catch (const toml::parse_error& error) {
    const toml::source_position position = error.source().begin;
    if (error.description().find("utf-8") != std::string_view::npos)
      throw Error("{}: this is not UTF-8 text; save the file as UTF-8", file.string());
    const std::string_view line = source.line(position);
    const bool has_hard_space = line.find("\u00A0") != std::string_view::npos;
    throw MultilineError(
        "{}: {}{}\n    {:.200}", log::printable(source.place(position)), log::printable(error.description()),
        has_hard_space ? "; this line has a no-break space" : "", line.substr(0, line.find('\r')));
  }
}

std::optional<TomlNode> parse_toml_value(std::string_view text, const std::string& place) {
  const std::string line = fmt::format("value = {}\n", text);
  try {
    const toml::table table = toml::parse(line);
    if (table.size() == 1) return TomlSource(line, place, false).convert(*table.get("value"));
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace raykiln
