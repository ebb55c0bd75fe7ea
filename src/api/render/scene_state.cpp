#include "api/render/scene_state.h"

#include <utility>

#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "io/scene_file.h"
#include "io/trust_file.h"

namespace raykiln_v1::detail {
namespace {

using engine::SectionKind;

void set_key(engine::SceneDescription& description, std::string_view key, const render::Value& value) {
  engine::apply_override({std::string(key), value.text(), "set"}, description);
}

/// A description of that section alone, so that a refused key changes nothing, at a cost that no scene
/// raises.
engine::SceneDescription with_keys(engine::Section section, const render::Keys& keys) {
  const engine::SectionId id = section.id;
  if (id.name.empty() || id.name.find('"') != std::string::npos)
    throw engine::Error("a name must not be empty, nor have a double quote: '{}'", id.name);
  if (id.kind != SectionKind::material) section.set("name", id.name);
  engine::SceneDescription part;
  part.edit(id) = std::move(section);
  for (const auto& [key, value] : keys)
    set_key(part, fmt::format("{}.\"{}\".{}", engine::section_type(id.kind).key, id.name, key), value);
  return part;
}

void merge(const engine::SceneDescription& part, engine::SceneDescription& description) {
  for (const engine::Section& section : part.sections()) description.edit(section.id) = section;
}

engine::Path mesh_file(const std::string& name) { return fmt::format("<mesh {}>", name); }

}  // namespace

SceneState::SceneState(const std::vector<engine::Path>& files, render::Trust trust)
    : trust_(engine::read_trust(trust == render::Trust::all)), description_(engine::describe_scene(files)) {
  snapshot();
}

void SceneState::set(std::string_view key, const render::Value& value) {
  const std::lock_guard lock(mutex_);
  engine::SceneDescription changed = description_;
  set_key(changed, key, value);
  description_ = std::move(changed);
}

void SceneState::add_model(const std::string& name, const engine::Path& file, const render::Keys& keys) {
  const std::lock_guard lock(mutex_);
  engine::Section section{{SectionKind::model, name}};
  section.set("file", file);
  const engine::SceneDescription part = with_keys(section, keys);
  section = part.get(section.id);
  files_.model(engine::resolve<engine::ModelSettings>(section), trust_.allows_any_reference(section));
  description_.remove(section.id);
  files_.meshes.erase(mesh_file(name));
  merge(part, description_);
}

void SceneState::add_mesh(const std::string& name, engine::Model model, const render::Keys& keys) {
  const std::lock_guard lock(mutex_);
  engine::Section section{{SectionKind::model, name}};
  if (const engine::Section* earlier = description_.find(section.id)) section = *earlier;
  section.set("file", mesh_file(name));
  merge(with_keys(section, keys), description_);
  files_.meshes[mesh_file(name)] = std::make_shared<const engine::Model>(std::move(model));
  added_materials_.insert(name);
}

void SceneState::add_section(const engine::SectionId& id, const render::Keys& keys) {
  const std::lock_guard lock(mutex_);
  merge(with_keys({id}, keys), description_);
  if (id.kind == SectionKind::material) added_materials_.insert(id.name);
}

void SceneState::remove(const engine::SectionId& id) {
  const std::lock_guard lock(mutex_);
  if (!description_.find(id)) {
    engine::Words names;
    for (const engine::Section* section : description_.all(id.kind)) names.push_back(section->id.name);
    throw engine::Error("{}: {}", engine::Section{id}.path(),
                        engine::no_such(engine::section_type(id.kind).key, id.name, names));
  }
  description_.remove(id);
  if (id.kind != SectionKind::model) return;
  files_.meshes.erase(mesh_file(id.name));
  // Its materials go with it, and the changes to them must not count as misspelt.
  for (const engine::Section* material : description_.all(SectionKind::material))
    added_materials_.insert(material->id.name);
}

Snapshot SceneState::snapshot(const render::Keys& keys) {
  std::unique_lock lock(mutex_);
  engine::SceneDescription description = description_;
  for (const auto& [key, value] : keys) set_key(description, key, value);
  std::erase_if(added_materials_, [&](const std::string& name) {
    return !description.find({SectionKind::material, name}) && !files_.meshes.contains(mesh_file(name));
  });
  for (const std::string& name : added_materials_)
    if (description.find({SectionKind::material, name}))
      description.edit({SectionKind::material, name}).origin = {};

  engine::Assembly assembly = assembler_.assemble(description);
  // Holding the kernel's source keeps it from being read, and so compiled, again.
  const engine::Path& kernel = assembly.scene.kernel.file;
  const auto source = kernel.empty() ? nullptr : files_.bytes(kernel);
  files_.disk.forget_unused();
  const std::vector<std::string>& warnings = assembly.scene.warnings;
  const auto logged = std::exchange(logged_warnings_, {warnings.begin(), warnings.end()});
  // The host's log callback may call this scene.
  lock.unlock();
  for (const std::string& warning : warnings)
    if (!logged.contains(warning)) engine::log::warning("{}", warning);
  return {std::move(assembly.scene), engine::files_of(description, assembly.models),
          description.get({SectionKind::render}).has("spp")};
}

engine::KernelSettings SceneState::kernel() {
  const std::lock_guard lock(mutex_);
  return engine::assemble_kernel_source(description_, files_, trust_);
}

}  // namespace raykiln_v1::detail
