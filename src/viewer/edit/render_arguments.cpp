#include "viewer/edit/render_arguments.h"

#include <algorithm>

#include "document/settings.h"
#include "io/scene_file.h"
#include "io/scene_writer.h"
#include "platform/system.h"

namespace raykiln::viewer {
namespace {

std::string whole_path(const Path& file) { return absolute(file).lexically_normal().string(); }

std::string assignment(const Section& section, const std::string& key, const Value& value) {
  Section quoted{section.id};
  for (std::string* name : {&quoted.id.name, &quoted.id.owner})
    if (name->find_first_of(".= ") != std::string::npos) *name = '"' + *name + '"';
  const Setting* setting = find_setting(section.id.kind, key);
  if (!setting) return quoted.path(key) + "=" + format_value(value);
  return quoted.path(key) + "=" +
         setting->form.format(setting->form.names_a_file(value) ? Value(whole_path(from_value<Path>(value)))
                                                                : value);
}

/// Each word is tried as `raykiln render` would take it, so what comes out is known to be right.
std::optional<Words> arguments_from(const StoredScene& start, const SceneDescription& goal) {
  Words words;
  if (!start.file.empty()) words.push_back(whole_path(start.file));
  SceneDescription reached = start.description;
  const auto set = [&](const std::string& text) {
    apply_override(parse_override(text), reached);
    words.insert(words.end(), {"--set", text});
  };
  for (const Section* model : goal.all(SectionKind::model))
    if (!reached.find(model->id) && model->has("file") && model->id.name == model->get<Path>("file").stem()) {
      add_input(model->get<Path>("file"), reached);
      words.push_back(whole_path(model->get<Path>("file")));
    }
  try {
    for (const Section& section : goal.sections()) {
      // These make the item that the other keys change.
      for (const char* key : {"file", "shape", "image"})
        if (!reached.find(section.id) && section.has(key))
          set(assignment(section, key, section.values.at(key).value));
      for (const auto& [key, given] : section.values) {
        const Section& known = reached.get(section.id);
        if (key == "name" && !section.id.name.empty()) continue;
        if (!known.has(key) || known.values.at(key) != given) set(assignment(section, key, given.value));
      }
      if (!reached.find(section.id) &&
          (section.id.kind == SectionKind::sky || section.id.kind == SectionKind::ground))
        set(section.path() + "={}");
    }
  } catch (const UsageError&) {
    return std::nullopt;
  }
  if (format_scene_file(reached, "/") != format_scene_file(goal, "/")) return std::nullopt;
  return words;
}

}  // namespace

std::optional<Words> render_arguments(const Document& document, const Trust& trust) {
  // An option cannot take a key out of a file, but options alone may still say it all.
  auto words = arguments_from(document.stored(), document.description());
  if (!words && trust.scene_without_consent(document.description()).empty())
    words = arguments_from({}, document.description());
  if (words && trust.covers_all) words->emplace_back("--trust");
  return words;
}

std::string shell_line(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    const auto quoted = platform::quote_for_shell(word);
    if (!quoted) throw Error("{} cannot be quoted safely for a shell; save the scene, or rename that", word);
    line += (line.empty() ? "" : " ") + *quoted;
  }
  return line;
}

}  // namespace raykiln::viewer
