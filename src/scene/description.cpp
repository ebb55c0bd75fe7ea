#include "scene/description.h"

#include <algorithm>

#include "scene/settings.h"

namespace raykiln {

std::string Section::path(std::string_view key) const {
  const SectionType& type = section_type(id.kind);
  std::string text(type.key);
  if (!id.owner.empty())
    text = fmt::format("{}.{}.{}", id.kind == SectionKind::object ? "model" : "kernel.pass", id.owner, text);
  else if (type.parent)
    text = fmt::format("{}.{}", section_type(*type.parent).key, text);
  if (!id.name.empty()) text += "." + id.name;
  const bool is_whole_section = key.empty() || (id.kind == SectionKind::argument && key == "value");
  return is_whole_section ? text : fmt::format("{}.{}", text, key);
}

std::string Section::message(std::string_view key, std::string_view complaint) const {
  const auto found = values.find(key);
  std::string place = origin.place, subject = path();
  if (found != values.end()) {
    const Given& given = found->second;
    place = given.origin.place;
    subject =
        path(key) + " = " + (given.origin.typed.empty() ? format_value(given.value) : given.origin.typed);
  }
  return fmt::format("{}{}{}: {}", place, place.empty() ? "" : ": ", subject, complaint);
}

const Section* SceneDescription::find(const SectionId& id) const {
  const auto found = std::find_if(sections.begin(), sections.end(), [&](auto& one) { return one.id == id; });
  return found == sections.end() ? nullptr : &*found;
}

const Section& SceneDescription::get(const SectionId& id) const {
  static const Section empty;
  const Section* section = find(id);
  return section ? *section : empty;
}

std::vector<const Section*> SceneDescription::all(SectionKind kind, std::string_view owner) const {
  std::vector<const Section*> found;
  for (const Section& section : sections)
    if (section.id.kind == kind && section.id.owner == owner) found.push_back(&section);
  return found;
}

Section& SceneDescription::edit(const SectionId& id) {
  if (const Section* section = find(id)) return sections[section - sections.data()];
  // Kept in order of kind, so that the order of edits does not tell two descriptions apart.
  const auto later =
      std::find_if(sections.begin(), sections.end(), [&](auto& one) { return one.id.kind > id.kind; });
  return *sections.insert(later, Section{id});
}

Section& SceneDescription::add(SectionKind kind, const std::string& name) {
  SectionId id{kind, name};
  for (int count = 2; find(id); ++count) id.name = fmt::format("{}_{}", name, count);
  return edit(id);
}

void SceneDescription::remove(const SectionId& id) {
  std::erase_if(sections, [id](const Section& section) {
    const bool owned = (id.kind == SectionKind::model && section.id.kind == SectionKind::object) ||
                       (id.kind == SectionKind::pass && section.id.kind == SectionKind::argument);
    return section.id == id || (owned && section.id.owner == id.name);
  });
}

Section& SceneDescription::add_model(const Path& file) {
  Section& model = add(SectionKind::model, file.stem().string());
  model.set("file", file);
  return model;
}

void SceneDescription::clear_environment_source() {
  remove({SectionKind::sky});
  Section& environment = edit({SectionKind::environment});
  environment.values.erase("color");
  environment.values.erase("map");
}

}  // namespace raykiln
