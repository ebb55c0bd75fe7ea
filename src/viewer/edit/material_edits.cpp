#include "viewer/edit/material_edits.h"

#include <set>

#include "core/text.h"
#include "document/names.h"
#include "document/settings.h"
#include "io/scene_file.h"
#include "io/scene_writer.h"
#include "viewer/edit/selection.h"

namespace raykiln::viewer {
namespace {

bool is_material_name(const Workspace& workspace, const std::string& name) {
  return workspace.description().find({SectionKind::material, name}) ||
         find_material(workspace.assembly(), name);
}

std::string free_material_name(const Workspace& workspace, const std::string& wanted) {
  std::string name = wanted;
  for (int count = 2; is_material_name(workspace, name); ++count) name = fmt::format("{}_{}", wanted, count);
  return name;
}

bool has_model_material(const PlacedModel& placed, const std::string& name) {
  return std::ranges::count(placed.model->materials, name, &Material::name) > 0;
}

/// Copies its section and its maps' sections, with the origins of edits.
void copy_material(const SceneDescription& from, const std::string& name, SceneDescription& to,
                   const std::string& new_name) {
  const SectionId id{SectionKind::material, name};
  std::vector<Section> copies{{{SectionKind::material, new_name}, from.get(id).values}};
  for (const Section* map : from.owned_by(id))
    copies.push_back({{SectionKind::map, map->id.name, new_name}, map->values});
  for (Section& copy : copies) {
    for (auto& [key, given] : copy.values) given.origin = {};
    to.edit(copy.id) = copy;
  }
}

/// The same, so that the copy looks like the original although it has another name.
void copy_with_start(const Workspace& workspace, const std::string& name, SceneDescription& to,
                     const std::string& new_name) {
  copy_material(workspace.description(), name, to, new_name);
  Section& copy = to.edit({SectionKind::material, new_name});
  const auto has_it = [&](const PlacedModel& placed) { return has_model_material(placed, name); };
  if (!copy.has("preset") && !copy.has("from") && std::ranges::any_of(workspace.assembly().models, has_it))
    copy.set("from", name);
}

/// Calls `visit` with each name that a model or an object asks for, which it may change.
void for_each_assigned_name(SceneDescription& description, const std::function<void(std::string&)>& visit) {
  for (const Section& found : description.sections()) {
    if (found.id.kind != SectionKind::model && found.id.kind != SectionKind::object) continue;
    Section& section = description.edit(found.id);
    if (section.has("material")) visit(std::get<std::string>(section.values.at("material").value));
    if (!section.has("materials")) continue;
    auto& pairs = std::get<Words>(section.values.at("materials").value);
    for (size_t i = 1; i < pairs.size(); i += 2) visit(pairs[i]);
  }
}

/// Trying one preset after another should leave no trail of them.
void drop_unused_presets(Workspace& workspace) {
  SceneDescription& description = workspace.document().change();
  std::set<std::string> used;
  for_each_assigned_name(description, [&](const std::string& name) { used.insert(name); });
  for (const PlacedModel& placed : workspace.assembly().models)
    for (const Material& material : placed.model->materials) used.insert(material.name);
  std::vector<SectionId> unused;
  for (const Section* section : description.all(SectionKind::material)) {
    const bool is_untouched =
        section->values.size() == 1 && section->has("preset") && description.owned_by(section->id).empty() &&
        section->id.name.starts_with(section->get<std::string>("preset")) && section->origin.place.empty();
    if (is_untouched && !used.contains(section->id.name)) unused.push_back(section->id);
  }
  for (const SectionId& id : unused) description.remove(id);
}

void assign_to_object(Workspace& workspace, size_t index, const std::string& name,
                      const std::string& replaced) {
  const Assembly& assembly = workspace.assembly();
  const SectionId id = assembly.section_of_object(index);
  if (id.kind != SectionKind::object) return;
  const PlacedModel& placed = *find_model(assembly, id.owner);
  const std::vector<uint32_t>& now = assembly.scene.objects[index].materials;
  const std::vector<uint32_t>& own = placed.model->objects[index - placed.first_object].materials;
  Words pairs;
  for (size_t slot = 0; slot < own.size(); ++slot)
    if (replaced.empty() || assembly.scene.materials[now[slot]].name == replaced)
      pairs.insert(pairs.end(), {placed.model->materials[own[slot]].name, name});
  if (pairs.empty()) return;
  workspace.fix_camera();
  Section& section = workspace.document().change().edit(id);
  if (pairs.size() < 2 * own.size())
    return section.set("materials", with_renames(section.get<Words>("materials"), pairs));
  section.values.erase("materials");
  section.set("material", name);
}

}  // namespace

Words materials_of(const Assembly& assembly, const SectionId& item) {
  if (item.kind == SectionKind::material) return {item.name};
  std::set<std::string> names;
  for (const size_t index : objects_of(assembly, item))
    for (const uint32_t material : assembly.scene.objects[index].materials)
      names.insert(assembly.scene.materials[material].name);
  return {names.begin(), names.end()};
}

size_t other_users(const Assembly& assembly, const SectionId& item, const std::string& name) {
  const std::vector<size_t> own = objects_of(assembly, item);
  return std::ranges::count_if(objects_of(assembly, {SectionKind::material, name}),
                               [&](size_t index) { return !std::ranges::binary_search(own, index); });
}

void assign_material(Workspace& workspace, const SectionId& item, const std::string& name,
                     const std::string& replaced) {
  if (item.kind == SectionKind::ground)
    throw Error("the ground takes no other material; edit its own, or add a plane");
  if (item.kind == SectionKind::model && replaced.empty()) {
    workspace.edit(item).values.erase("materials");
    workspace.edit(item).set("material", name);
    for (const Section* object : workspace.description().owned_by(item))
      for (const char* key : {"material", "materials"})
        workspace.document().change().edit(object->id).values.erase(key);
  } else {
    for (const size_t index : objects_of(workspace.assembly(), item))
      assign_to_object(workspace, index, name, item.kind == SectionKind::material ? item.name : replaced);
  }
  drop_unused_presets(workspace);
}

std::string assign_preset(Workspace& workspace, const SectionId& item, const std::string& preset,
                          const std::string& replaced) {
  std::string name = free_material_name(workspace, preset);
  assign_material(workspace, item, name, replaced);
  workspace.edit({SectionKind::material, name}).set("preset", preset);
  return name;
}

std::string create_material(Workspace& workspace) {
  std::string name = free_material_name(workspace, "material");
  workspace.edit({SectionKind::material, name}).set("preset", "plastic");
  return name;
}

std::string duplicate_material(Workspace& workspace, const std::string& name) {
  std::string copy = free_material_name(workspace, name);
  copy_with_start(workspace, name, workspace.document().change(), copy);
  return copy;
}

std::string make_material_own(Workspace& workspace, const SectionId& item, const std::string& name) {
  if (other_users(workspace.assembly(), item, name) == 0) return name;
  std::string copy = free_material_name(workspace, item.name);
  copy_with_start(workspace, name, workspace.document().change(), copy);
  assign_material(workspace, item, copy, name);
  return copy;
}

void rename_material(Workspace& workspace, const std::string& name, const std::string& new_name) {
  if (new_name == name) return;
  if (trim(new_name).empty() || new_name.find('"') != std::string::npos)
    throw Error("a material's name must not be empty, nor have a double quote");
  if (is_material_name(workspace, new_name))
    throw Error("there is a material named {} already", format_value(new_name));
  if (name == "ground" && workspace.assembly().ground) throw Error("the ground's material keeps its name");
  SceneDescription& description = workspace.document().change();
  copy_with_start(workspace, name, description, new_name);
  description.remove({SectionKind::material, name});
  for_each_assigned_name(description,
                         [&](std::string& assigned) { assigned = assigned == name ? new_name : assigned; });
  for (const PlacedModel& placed : workspace.assembly().models) {
    const SectionId id{SectionKind::model, placed.name};
    // A replacement that the model has already stays.
    if (has_model_material(placed, name) && !description.get(id).has("material"))
      workspace.edit(id).set("materials",
                             with_renames({name, new_name}, description.get(id).get<Words>("materials")));
  }
}

std::string material_text(const Workspace& workspace, const std::string& name) {
  SceneDescription part;
  copy_with_start(workspace, name, part, name);
  // Another scene may lack the model that it starts from.
  Section& copy = part.edit({SectionKind::material, name});
  if (const Material* material = find_material(workspace.assembly(), name); material && !copy.has("preset"))
    for (const Setting& setting : settings_of(SectionKind::material))
      if (setting.read && read_setting(setting, *material) != read_setting(setting, Material()) &&
          setting.form.accepts(read_setting(setting, *material)))
        copy.set(std::string(setting.key), read_setting(setting, *material));
  return format_scene_file(part, "/");
}

std::string paste_material(Workspace& workspace, const std::string& text) {
  if (text.find("material") == std::string::npos) throw Error("the clipboard holds no material");
  const SceneDescription part = parse_scene_file(text, "/clipboard");
  if (part.all(SectionKind::material).empty()) throw Error("the clipboard holds no material");
  const std::string copied = part.all(SectionKind::material)[0]->id.name;
  std::string name = free_material_name(workspace, copied);
  copy_material(part, copied, workspace.document().change(), name);
  Section& pasted = workspace.edit({SectionKind::material, name});
  const auto has_start = [&](const PlacedModel& placed) {
    return has_model_material(placed, pasted.get<std::string>("from"));
  };
  if (std::ranges::none_of(workspace.assembly().models, has_start)) pasted.values.erase("from");
  return name;
}

void set_map(Workspace& workspace, const std::string& material, std::string_view key, const Path& file,
             bool is_inverted) {
  SceneDescription& description = workspace.document().change();
  for (const MapKey& other : map_keys_of_material()) {
    const bool is_replaced = key == map_set_key || find_map_key(key)->slot == other.slot;
    if (is_replaced && other.key != key)
      description.remove({SectionKind::map, std::string(other.key), material});
    // A value that was chosen for the plain surface would darken the picture.
    const Material* now = find_material(workspace.assembly(), material);
    const bool is_new =
        !file.empty() && (key == map_set_key ? other.slot <= MapSlot::roughness
                                             : other.key == key && !(now && now->map(other.slot).image));
    if (is_new) workspace.edit({SectionKind::material, material}).values.erase(std::string(other.factor));
  }
  Section& map = workspace.edit({SectionKind::map, std::string(key), material});
  if (file.empty()) map.values.clear();
  map.set("file", file);
  map.values.erase("invert");
  if (is_inverted) map.set("invert", true);
}

void set_maps(Workspace& workspace, const std::string& material, const std::vector<Path>& files) {
  if (files.size() == 1 && !is_picture_file(files[0]))
    return set_map(workspace, material, map_set_key, files[0]);
  const std::vector<MapFile> maps = match_map_files(files);
  if (maps.empty() && files.size() == 1) return set_map(workspace, material, "base_color_map", files[0]);
  if (maps.empty())
    throw Error("none of these pictures is named as a map, as in NAME_color.jpg or NAME_normal.png");
  for (const MapFile& map : maps) set_map(workspace, material, map.key, map.file, map.is_inverted);
}

}  // namespace raykiln::viewer
