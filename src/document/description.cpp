#include "document/description.h"

#include <algorithm>

#include "document/settings.h"

namespace raykiln {

namespace {

std::optional<SectionKind> kind_owned_by(SectionKind kind) {
  if (kind == SectionKind::model) return SectionKind::object;
  if (kind == SectionKind::material) return SectionKind::map;
  return kind == SectionKind::pass ? std::optional(SectionKind::argument) : std::nullopt;
}

}  // namespace

std::string Section::path(std::string_view key) const {
  const SectionType& type = section_type(id.kind);
  std::string text(type.key);
  if (id.kind == SectionKind::map)
    text = "material." + id.owner;
  else if (!id.owner.empty())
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

std::vector<std::reference_wrapper<const Section>> SceneDescription::sections() const {
  std::vector<std::reference_wrapper<const Section>> found;
  for (const auto& [kind, group] : kinds_)
    found.insert(found.end(), group.sections.begin(), group.sections.end());
  return found;
}

const Section* SceneDescription::find(const SectionId& id) const {
  const auto group = kinds_.find(id.kind);
  if (group == kinds_.end()) return nullptr;
  const auto& [sections, positions] = group->second;
  const auto position = positions.find({id.owner, id.name});
  return position == positions.end() ? nullptr : &sections[position->second];
}

const Section& SceneDescription::get(const SectionId& id) const {
  static const Section empty;
  const Section* section = find(id);
  return section ? *section : empty;
}

std::vector<const Section*> SceneDescription::all(SectionKind kind, std::string_view owner) const {
  const auto group = kinds_.find(kind);
  if (group == kinds_.end()) return {};
  const auto& [sections, positions] = group->second;
  std::vector<const Section*> found;
  for (auto item = positions.lower_bound({std::string(owner), {}});
       item != positions.end() && item->first.first == owner; ++item)
    found.push_back(&sections[item->second]);
  std::sort(found.begin(), found.end());
  return found;
}

Section& SceneDescription::edit(const SectionId& id) {
  auto& [sections, positions] = kinds_[id.kind];
  const auto [position, is_new] = positions.try_emplace({id.owner, id.name}, sections.size());
  return is_new ? sections.emplace_back(Section{id}) : sections[position->second];
}

Section& SceneDescription::add(SectionKind kind, const std::string& name) {
  SectionId id{kind, name};
  for (int count = 2; find(id); ++count) id.name = fmt::format("{}_{}", name, count);
  return edit(id);
}

void SceneDescription::remove(const SectionId& id) {
  remove_if([id](const Section& section) {
    return section.id == id || (section.id.kind == kind_owned_by(id.kind) && section.id.owner == id.name);
  });
}

std::vector<const Section*> SceneDescription::owned_by(const SectionId& id) const {
  const auto kind = kind_owned_by(id.kind);
  return kind ? all(*kind, id.name) : std::vector<const Section*>();
}

void SceneDescription::remove_if(const std::function<bool(const Section&)>& is_unwanted) {
  for (auto& [kind, group] : kinds_) {
    if (std::erase_if(group.sections, is_unwanted) == 0) continue;
    group.positions.clear();
    for (const Section& section : group.sections)
      group.positions.try_emplace({section.id.owner, section.id.name}, group.positions.size());
  }
}

bool SceneDescription::operator==(const SceneDescription& other) const {
  const auto own = sections(), others = other.sections();
  return std::equal(own.begin(), own.end(), others.begin(), others.end(),
                    [](const Section& a, const Section& b) { return a == b; });
}

Section& SceneDescription::add_model(const Path& file) {
  Section& model = add(SectionKind::model, file.stem().string());
  model.set("file", file);
  return model;
}

Section& SceneDescription::clear_camera_placement() {
  Section& camera = edit({SectionKind::camera});
  for (const char* key :
       {"position", "target", "up", "fov", "focal_length", "shift", "focus", "orthographic_height"})
    camera.values.erase(key);
  return camera;
}

void SceneDescription::clear_environment_source() {
  remove({SectionKind::sky});
  Section& environment = edit({SectionKind::environment});
  environment.values.erase("color");
  environment.values.erase("map");
  environment.values.erase("studio");
}

}  // namespace raykiln
