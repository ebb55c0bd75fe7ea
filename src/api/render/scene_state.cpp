#include "api/render/scene_state.h"

#include <utility>

#include "api/render/array_mesh.h"
#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "io/scene_file.h"
#include "io/trust_file.h"
#include "session/film/metadata.h"
#include "session/output/views.h"

namespace raykiln_v1::detail {
namespace {

using engine::SectionKind;

engine::Path mesh_file(const std::string& name) { return fmt::format("<mesh {}>", name); }

}  // namespace

SceneState::SceneState(const std::vector<engine::Path>& files, render::Trust trust)
    : trust_(engine::read_trust(trust == render::Trust::all)), description_(engine::describe_scene(files)) {
  // An empty scene is about to be filled, so it needs no warning.
  if (!files.empty()) snapshot();
}

SceneState::SceneState(const SceneState& other)
    : files_(other.files_),
      trust_(other.trust_),
      description_(other.description_),
      instances_(other.instances_),
      added_materials_(other.added_materials_),
      logged_warnings_(other.logged_warnings_) {}

std::shared_ptr<SceneState> SceneState::copy() {
  const std::lock_guard lock(mutex_);
  return std::shared_ptr<SceneState>(new SceneState(*this));
}

std::unique_lock<std::mutex> SceneState::edit() {
  std::unique_lock lock(mutex_);
  snapshot_.reset();
  forget_unnamed_arrays();
  return lock;
}

void SceneState::forget_unnamed_arrays() {
  if (!files_.arrays.empty()) files_.keep_arrays(engine::files_of(description_));
}

void SceneState::set_key(engine::SceneDescription& description, std::string_view key,
                         const render::Value& value) {
  engine::apply_override({std::string(key), value.text(), "set"}, description);
  if (const auto array = std::static_pointer_cast<const NamedArray>(value.array_))
    files_.arrays.try_emplace(array->name, array);
}

/// A description of that section alone, so that a refused key changes nothing, at a cost that no scene
/// raises.
engine::SceneDescription SceneState::with_keys(engine::Section section, const render::Keys& keys) {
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

void SceneState::merge(const engine::SceneDescription& part) {
  for (const engine::Section& section : part.sections()) description_.edit(section.id) = section;
}

const engine::Section& SceneState::existing(const engine::SectionId& id) const {
  if (const engine::Section* section = description_.find(id)) return *section;
  engine::Words names;
  for (const engine::Section* section : description_.all(id.kind)) names.push_back(section->id.name);
  throw engine::Error("{}: {}", engine::Section{id}.path(),
                      engine::no_such(engine::section_type(id.kind).key, id.name, names));
}

void SceneState::forget_model(const std::string& name) {
  description_.remove({SectionKind::model, name});
  files_.meshes.erase(mesh_file(name));
  instances_.erase(name);
}

void SceneState::store_mesh(const std::string& name, engine::Model model) {
  instances_.erase(name);
  const auto stored = files_.meshes[mesh_file(name)] =
      std::make_shared<const engine::Model>(std::move(model));
  for (const auto& [copies, instances] : instances_)
    if (instances.source == name)
      files_.meshes[mesh_file(copies)] =
          std::make_shared<const engine::Model>(instanced_model(copies, *stored, *instances.transforms));
}

void SceneState::set(const render::Keys& keys) {
  const auto lock = edit();
  engine::SceneDescription changed = description_;
  for (const auto& [key, value] : keys) set_key(changed, key, value);
  description_ = std::move(changed);
}

void SceneState::add_model(const std::string& name, const engine::Path& file, const render::Keys& keys) {
  const auto lock = edit();
  engine::Section section{{SectionKind::model, name}};
  section.set("file", file);
  const engine::SceneDescription part = with_keys(section, keys);
  section = part.get(section.id);
  files_.model(engine::resolve<engine::ModelSettings>(section), trust_.allows_any_reference(section));
  forget_model(name);
  merge(part);
}

void SceneState::add_mesh(const std::string& name, engine::Model model, const render::Keys& keys) {
  const auto lock = edit();
  engine::Section section{{SectionKind::model, name}};
  if (const engine::Section* earlier = description_.find(section.id)) section = *earlier;
  section.values.erase("shape");
  section.set("file", mesh_file(name));
  merge(with_keys(section, keys));
  store_mesh(name, std::move(model));
  added_materials_.insert(name);
}

void SceneState::update_vertices(const std::string& name, std::span<const float> positions,
                                 std::span<const float> normals) {
  const auto lock = edit();
  if (existing({SectionKind::model, name}).get<engine::Path>("file") != mesh_file(name) ||
      instances_.contains(name))
    throw engine::Error("model \"{}\" was not added as a mesh, so its vertices cannot be updated", name);
  store_mesh(name, with_moved_vertices(name, *files_.meshes.at(mesh_file(name)), positions, normals));
}

void SceneState::add_instances(const std::string& name, const std::string& source,
                               std::vector<engine::dmat4> transforms, const render::Keys& keys) {
  const auto lock = edit();
  if (name == source) throw engine::Error("the instances of \"{}\" need a name of their own", name);
  const engine::Section& original = existing({SectionKind::model, source});
  engine::Model model =
      instanced_model(name, *engine::ModelEditor().model_of(original, files_, trust_), transforms);
  engine::Section section{{SectionKind::model, name}};
  section.set("file", mesh_file(name));
  for (const char* key : {"material", "materials"})
    if (original.has(key)) section.values[key] = original.values.at(key);
  const engine::SceneDescription part = with_keys(section, keys);
  forget_model(name);
  merge(part);
  store_mesh(name, std::move(model));
  instances_[name] = {source, std::make_shared<const std::vector<engine::dmat4>>(std::move(transforms))};
}

void SceneState::add_section(const engine::SectionId& id, const render::Keys& keys) {
  const auto lock = edit();
  const engine::SceneDescription part = with_keys({id}, keys);
  // It keeps its place among the others, but not the maps that it had.
  while (!description_.owned_by(id).empty())
    description_.remove(engine::SectionId(description_.owned_by(id)[0]->id));
  merge(part);
  if (id.kind == SectionKind::material) added_materials_.insert(id.name);
  // Otherwise one with the default type would count as a misspelt change to another.
  if (id.kind == SectionKind::light) description_.edit(id).origin = {};
}

void SceneState::remove(const engine::SectionId& id) {
  const auto lock = edit();
  existing(id);
  if (id.kind != SectionKind::model) return description_.remove(id);
  forget_model(id.name);
  // Its materials go with it, and the changes to them must not count as misspelt.
  for (const engine::Section* material : description_.all(SectionKind::material))
    added_materials_.insert(material->id.name);
}

std::shared_ptr<const Snapshot> SceneState::snapshot(const render::Keys& keys) {
  std::unique_lock lock(mutex_);
  std::string spelled;
  for (const auto& [key, value] : keys) spelled += fmt::format("{}={}\n", key, value.text());
  if (snapshot_ && spelled == snapshot_keys_) return snapshot_;

  forget_unnamed_arrays();
  engine::SceneDescription description = description_;
  for (const auto& [key, value] : keys) set_key(description, key, value);
  std::erase_if(added_materials_, [&](const std::string& name) {
    return !description.find({SectionKind::material, name}) && !files_.meshes.contains(mesh_file(name));
  });
  for (const std::string& name : added_materials_)
    if (description.find({SectionKind::material, name}))
      description.edit({SectionKind::material, name}).origin = {};

  engine::Assembly assembly = assembler_.assemble(description);
  auto record = std::make_shared<const SceneRecord>(
      SceneRecord{engine::files_of(description, assembly.models), engine::id_tables(assembly.scene)});
  auto made = snapshot_ = std::make_shared<const Snapshot>(
      Snapshot{std::move(assembly), std::move(record), description.get({SectionKind::render}).has("spp")});
  snapshot_keys_ = std::move(spelled);
  const engine::Scene& scene = made->assembly.scene;
  // Holding the kernel's source keeps it from being read, and so compiled, again.
  const auto source = scene.kernel.file.empty() ? nullptr : files_.bytes(scene.kernel.file);
  files_.disk.forget_unused();
  const auto logged = std::exchange(logged_warnings_, {scene.warnings.begin(), scene.warnings.end()});
  // The host's log callback may call this scene.
  lock.unlock();
  for (const std::string& warning : scene.warnings)
    if (!logged.contains(warning)) engine::log::warning("{}", warning);
  return made;
}

engine::KernelSettings SceneState::kernel() {
  const std::lock_guard lock(mutex_);
  return engine::assemble_kernel_source(description_, files_, trust_);
}

bool SceneState::has_own_size() {
  const std::lock_guard lock(mutex_);
  return engine::has_own_size(description_);
}

}  // namespace raykiln_v1::detail
