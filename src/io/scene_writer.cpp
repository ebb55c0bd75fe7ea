#include "io/scene_writer.h"

#include <unicode/unistr.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "document/settings.h"

namespace raykiln {
namespace {

std::string format_key(const std::string& key) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
  return !key.empty() && std::all_of(key.begin(), key.end(), is_bare) ? key : format_value(key);
}

std::string format_rows(const Numbers& numbers, int length) {
  std::string text = "[\n";
  for (auto row = numbers.begin(); numbers.end() - row >= length; row += length)
    text += "  " + format_value(Numbers(row, row + length)) + ",\n";
  return text + "]";
}

class SceneWriter {
 public:
  SceneWriter(const SceneDescription& description, const Path& folder)
      : description_(description), folder_(weakly_canonical(absolute(folder / "."))) {}

  std::string write() {
    for (const SectionType& type : section_types()) {
      if (type.kind == SectionKind::argument) {
        write_arguments("kernel.args", {});
        continue;
      }
      for (const Section* section : description_.all(type.kind)) write_with_contents(*section);
    }
    return text_;
  }

 private:
  void write_with_contents(const Section& section) {
    const SectionKind kind = section.id.kind;
    const SectionCount count = section_type(kind).count;
    const bool counts_when_empty =
        kind == SectionKind::sky || kind == SectionKind::ground || count != SectionCount::one;
    if (section.values.empty() && !counts_when_empty) return;
    std::string header = Section{{kind}}.path();
    if (count == SectionCount::by_name) header += "." + format_key(section.id.name);
    Words lines = assignments(section);
    if (kind == SectionKind::material)
      for (const Section* map : description_.owned_by(section.id)) lines.push_back(one_line(*map, "file"));
    write_table(count == SectionCount::list ? "[" + header + "]" : header, lines);
    if (kind == SectionKind::pass) write_arguments("kernel.pass.args", section.id.name);
    if (kind != SectionKind::model) return;
    for (const Section* object : description_.all(SectionKind::object, section.id.name))
      write_table("model.object." + format_key(object->id.name), assignments(*object));
  }

  /// The section as an inline table, or as the value of `short_key` if it has no other.
  std::string one_line(const Section& section, std::string_view short_key) const {
    const Words parts = assignments(section);
    if (section.has(short_key) && parts.size() == 1)
      return format_key(section.id.name) + parts[0].substr(short_key.size());
    return fmt::format("{} = {{ {} }}", format_key(section.id.name), fmt::join(parts, ", "));
  }

  void write_arguments(const std::string& header, std::string_view owner) {
    Words lines;
    for (const Section* argument : description_.all(SectionKind::argument, owner))
      lines.push_back(one_line(*argument, "value"));
    if (!lines.empty()) write_table(header, lines);
  }

  void write_table(const std::string& header, const Words& lines) {
    text_ += "\n[" + header + "]\n";
    for (const std::string& line : lines) text_ += line + "\n";
  }

  Words assignments(const Section& section) const {
    Words lines;
    const auto add = [&](std::string_view key, const Value& value) {
      lines.push_back(fmt::format("{} = {}", key, format_value(value)));
    };
    if (section.id.kind == SectionKind::defines)
      for (const auto& [key, given] : section.values) add(key, given.value);
    for (const Setting& setting : settings_of(section.id.kind)) {
      const auto found = section.values.find(setting.key);
      if (found != section.values.end() && setting.form.row > 0)
        lines.push_back(fmt::format("{} = {}", setting.key,
                                    format_rows(section.get<Numbers>(setting.key), setting.form.row)));
      else if (found != section.values.end())
        lines.push_back(fmt::format("{} = {}", setting.key,
                                    setting.form.format(setting.form.names_a_file(found->second.value)
                                                            ? portable_path(found->second.value)
                                                            : found->second.value)));
      else if (setting.key == "name" && needs_name(section))
        add(setting.key, section.id.name);
    }
    return lines;
  }

  /// A light from an edit may stand for a model's light, which only a given name does.
  static bool needs_name(const Section& section) {
    if (section.id.kind == SectionKind::model)
      return section.id.name != section.get<Path>("file", section.get<Path>("shape")).stem();
    if (section.id.kind == SectionKind::decal) return section.id.name != section.get<Path>("image").stem();
    if (section.id.kind == SectionKind::light && section.origin.in_file())
      return section.id.name != section.get<std::string>("type", "sun");
    return !section.id.name.empty();
  }

  /// Relative, unless the file has nothing but the root in common with the folder.
  Value portable_path(const Value& value) const {
    const Path given = absolute(from_value<Path>(value));
    // The file itself may be a link, whose name and neighbours matter.
    std::error_code unreachable;
    const Path file = weakly_canonical(given.parent_path(), unreachable) / given.filename();
    if (unreachable) return given.string();
    const auto shared_end = std::mismatch(file.begin(), file.end(), folder_.begin(), folder_.end()).first;
    return (std::distance(file.begin(), shared_end) > 1 ? file.lexically_relative(folder_) : file).string();
  }

  const SceneDescription& description_;
  Path folder_;
  std::string text_ = "version = 1\n";
};

}  // namespace

std::string format_scene_file(const SceneDescription& description, const Path& folder) {
  return SceneWriter(description, folder.empty() ? "." : folder).write();
}

std::string format_for_saving(const SceneDescription& description, const Path& folder) {
  std::string text = format_scene_file(description, folder), valid;
  icu::UnicodeString::fromUTF8(text).toUTF8String(valid);
  if (valid == text) return text;
  const size_t fault = std::mismatch(text.begin(), text.end(), valid.begin()).first - text.begin();
  const size_t line = valid.rfind('\n', fault) + 1;
  throw Error("a scene file holds only UTF-8, so rename this first: {}",
              valid.substr(line, valid.find('\n', line) - line));
}

}  // namespace raykiln
