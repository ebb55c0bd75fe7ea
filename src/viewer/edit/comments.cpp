#include "viewer/edit/comments.h"

#include <algorithm>
#include <map>
#include <vector>

#include "core/files.h"
#include "core/text.h"

namespace raykiln::viewer {
namespace {

/// A table's header, or a key with its value, which may span lines.
struct TomlStatement {
  std::string code;
  std::vector<std::string> above;
  std::string beside;
  std::string table, key;  ///< What it is known by. A header has no key.
};

/// The length of the string that `text` starts with.
size_t quoted_length(std::string_view text) {
  const bool is_long = text.size() >= 3 && text[1] == text[0] && text[2] == text[0];
  const std::string_view quote = text.substr(0, is_long ? 3 : 1);
  for (size_t i = quote.size(); i < text.size(); ++i) {
    if (text[i] == '\n' && !is_long) return i;
    if (text.substr(i).starts_with(quote)) return i + quote.size();
    if (text[i] == '\\' && text[0] == '"') ++i;
  }
  return text.size();
}

/// The last statement has no code, and holds the comments at the end.
std::vector<TomlStatement> split_statements(std::string_view text) {
  std::vector<TomlStatement> statements(1);
  int depth = 0;
  const auto end_statement = [&] {
    statements.back().code = std::string(trim(statements.back().code));
    if (!statements.back().code.empty()) statements.emplace_back();
  };
  for (size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    TomlStatement& statement = statements.back();
    const char first = text[0];
    length = first == '"' || first == '\'' ? quoted_length(text) : 1;
    if (first == '#') {
      length = std::min(text.find('\n'), text.size());
      std::string comment(trim(text.substr(0, length)));
      if (depth > 0 || trim(statement.code).empty())
        statement.above.push_back(std::move(comment));
      else
        statement.beside = std::move(comment);
    } else if (first == '\n' && depth <= 0) {
      end_statement();
    } else {
      depth += int(first == '[' || first == '{') - int(first == ']' || first == '}');
      statement.code += text.substr(0, length);
    }
  }
  end_statement();
  return statements;
}

std::string bare_name(std::string_view code) {
  std::string name(code);
  std::erase_if(name, [](char c) { return std::string_view(" \t\"'[]").find(c) != std::string_view::npos; });
  return name;
}

/// An item of a list is known by its name, its file's stem or its type, since others may come and go.
std::string item_name(const std::vector<TomlStatement>& statements, size_t header) {
  std::map<std::string, std::string> values;
  for (size_t i = header + 1; i < statements.size() && !statements[i].code.starts_with('['); ++i)
    if (const size_t equals = statements[i].code.find('='); equals != std::string::npos)
      values[bare_name(statements[i].code.substr(0, equals))] =
          bare_name(statements[i].code.substr(equals + 1));
  if (values.contains("name")) return values["name"];
  return values.contains("file") ? Path(values["file"]).stem().string() : values["type"];
}

std::vector<TomlStatement> read_statements(std::string_view text) {
  std::vector<TomlStatement> statements = split_statements(without_byte_order_mark(text));
  std::map<std::string, int> uses;
  std::string table, list, item;
  for (size_t i = 0; i + 1 < statements.size(); ++i) {
    TomlStatement& statement = statements[i];
    if (statement.code.starts_with("[[")) {
      list = bare_name(statement.code);
      item = list + " " + item_name(statements, i);
      table = item += " " + std::to_string(uses[item]++);
    } else if (statement.code.starts_with('[')) {
      table = bare_name(statement.code);
      if (!list.empty() && table.starts_with(list + ".")) table.replace(0, list.size(), item);
    } else {
      statement.key = bare_name(statement.code.substr(0, statement.code.find('=')));
    }
    statement.table = table;
  }
  return statements;
}

/// A key's table may be written as a header in one file, and with dots or braces in the other.
std::string dotted_path(const TomlStatement& statement) {
  return statement.table + (statement.table.empty() || statement.key.empty() ? "" : ".") + statement.key;
}

void add_comments(const TomlStatement& from, bool is_same_statement, TomlStatement& to) {
  std::vector<std::string> comments = from.above;
  if (is_same_statement && to.beside.empty())
    to.beside = from.beside;
  else if (!from.beside.empty() && from.beside != to.beside)
    comments.push_back(from.beside);
  // Two files that are merged may share their comments.
  if (std::search(to.above.begin(), to.above.end(), comments.begin(), comments.end()) == to.above.end())
    to.above.insert(to.above.end(), comments.begin(), comments.end());
}

}  // namespace

std::string carry_comments(std::string_view old, std::string_view fresh) {
  std::vector<TomlStatement> statements = read_statements(fresh);
  std::map<std::string, TomlStatement*> places;
  for (TomlStatement& statement : statements)
    if (!statement.code.empty()) places.emplace(dotted_path(statement), &statement);

  const std::vector<TomlStatement> sources = read_statements(old);
  for (TomlStatement source : sources) {
    // What stands at the top is about the whole file, and stays there.
    if (source.code == sources[0].code && dotted_path(source) == dotted_path(sources[0])) {
      add_comments({.above = source.above}, false, statements[0]);
      source.above.clear();
    }
    auto place = source.code.empty() ? places.end() : places.find(dotted_path(source));
    const bool is_same_statement = place != places.end();
    if (!is_same_statement) place = places.find(source.table);
    add_comments(source, is_same_statement, place == places.end() ? statements.back() : *place->second);
  }

  std::string text;
  for (const TomlStatement& statement : statements) {
    if (statement.code.starts_with('[') || (statement.code.empty() && !statement.above.empty())) text += '\n';
    for (const std::string& comment : statement.above) text += comment + '\n';
    if (!statement.code.empty())
      text += statement.code + (statement.beside.empty() ? "" : " ") + statement.beside + '\n';
  }
  return text;
}

}  // namespace raykiln::viewer
