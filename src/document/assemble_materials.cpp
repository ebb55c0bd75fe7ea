#include <algorithm>
#include <map>

#include "compute/source/shader.h"
#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "scene/mesh_edits.h"
#include "scene/presets.h"

namespace raykiln {
namespace {

/// The materials of each name, in the scene's order.
using MaterialsByName = std::map<std::string, std::vector<uint32_t>>;

bool needs_tangents(const Material& material) {
  return material.anisotropy != 0 || (material.shader && material.shader->mentions("tangent")) ||
         material.map(MapSlot::normal).image || material.map(MapSlot::clearcoat_normal).image;
}

/// `own` are the objects as their model has them. The names in `materials` are those of its file.
void replace_materials(const Section& section, const Model& model, std::span<const Object> own,
                       std::span<Object> objects, const MaterialsByName& by_name, Scene& scene) {
  const auto index_of = [&](const char* key, const std::string& name) {
    const auto found = by_name.find(name);
    if (found == by_name.end()) section.fail(key, no_such("material", name, names_of(scene.materials)));
    return found->second[0];
  };
  if (section.has("material")) {
    const uint32_t index = index_of("material", section.get<std::string>("material"));
    for (Object& object : objects) std::ranges::fill(object.materials, index);
  }
  const auto pairs = section.get<Words>("materials");
  for (size_t pair = 0; pair < pairs.size(); pair += 2) {
    const uint32_t index = index_of("materials", pairs[pair + 1]);
    if (std::ranges::count(model.materials, pairs[pair], &Material::name) == 0)
      report_unmatched(section,
                       fmt::format("materials.{}: {}", pairs[pair],
                                   no_such("material", pairs[pair], names_of(model.materials))),
                       scene);
    for (size_t i = 0; i < objects.size(); ++i)
      for (size_t slot = 0; slot < own[i].materials.size(); ++slot)
        if (model.materials[own[i].materials[slot]].name == pairs[pair]) objects[i].materials[slot] = index;
  }
}

/// None for a material that no object uses.
std::vector<std::optional<MaterialUsers>> users_of_materials(const Scene& scene) {
  std::vector<std::optional<MaterialUsers>> all(scene.materials.size());
  for (const Object& object : scene.objects) {
    const glm::dmat3 axes(object.transform);
    // Rounded, so that turning an object leaves its material as it is.
    const dvec3 extents =
        vec3(dvec3(length(axes[0]), length(axes[1]), length(axes[2]))) * object.mesh->bounds.size();
    for (const uint32_t material : object.materials) {
      MaterialUsers& users = all[material] ? *all[material] : all[material].emplace();
      if (max_component(extents) > max_component(users.extents)) users.extents = extents;
      users.have_uvs &= !object.mesh->uvs[0].empty();
    }
  }
  return all;
}

/// A model's relief and cut-outs belong to its shape, so they stay.
Material with_preset(const Material& own, const Preset& preset, const MaterialUsers& users) {
  Material material = preset.material_for(users.extents);
  if (own.map(MapSlot::normal).image) {
    material.map(MapSlot::normal) = own.map(MapSlot::normal);
    material.normal_scale = own.normal_scale;
  }
  if (own.alpha_mode == AlphaMode::mask) {
    material.map(MapSlot::alpha) = own.map(MapSlot::alpha);
    material.alpha_mode = own.alpha_mode;
    material.alpha_cutoff = own.alpha_cutoff;
  }
  return material;
}

Material starting_material(const Section& section, const Material& own, const MaterialUsers& users,
                           Assembly& assembly) {
  if (section.has("preset")) return with_preset(own, preset_named(section.get<std::string>("preset")), users);
  if (!section.has("from")) return own;
  const auto name = section.get<std::string>("from");
  Words names;
  for (const PlacedModel& placed : assembly.models)
    for (Material material : placed.model->materials) {
      material.animated.clear();
      if (names.emplace_back(material.name) == name) return material;
    }
  report_unmatched(
      section, fmt::format("from = {}: {}", format_value(name), no_such("material in a model", name, names)),
      assembly.scene);
  return own;
}

void amend_material(const SceneDescription& description, const Section& section, SceneFiles& files,
                    MaterialUsers users, Material& material, Assembly& assembly) {
  if (!(max_component(users.extents) > 0)) users.extents = dvec3(1);
  const Id id = material.id;
  // It also checks the keys that have no field.
  resolve<Material>(section);
  material = starting_material(section, material, users, assembly);
  material.name = section.id.name;
  material.id = id;
  assign_maps(description, section, files, users, material, assembly.scene);
  apply_section(section, &material);
  assign_shader(section, files, users, material, assembly.scene);
  if (section.has("base_color")) material.phong.diffuse = material.base_color;
  if (section.has("alpha") && !section.has("alpha_mode") && material.alpha < 1 &&
      material.alpha_mode == AlphaMode::opaque)
    material.alpha_mode = AlphaMode::blend;
}

/// Readers give a mesh tangents only where its own materials need them.
void note_missing_tangents(Assembly& assembly) {
  Scene& scene = assembly.scene;
  for (size_t i = 0; i < scene.objects.size(); ++i)
    if (scene.objects[i].mesh->tangents.empty())
      for (const uint32_t index : scene.objects[i].materials)
        scene.materials[index].derives_tangents = needs_tangents(scene.materials[index]);
  for (const PlacedModel& placed : assembly.models)
    for (size_t i = 0; i < placed.model->objects.size(); ++i) {
      const std::vector<uint32_t>& own = placed.model->objects[i].materials;
      for (size_t slot = 0; slot < own.size(); ++slot) {
        Material& material = scene.materials[scene.objects[placed.first_object + i].materials[slot]];
        material.derives_tangents |=
            needs_tangents(material) && !needs_tangents(placed.model->materials[own[slot]]);
      }
    }
  // A material's first object decides, since a turned or Z-up model must be brushed around itself.
  std::vector<bool> has_axis(scene.materials.size());
  for (const Object& object : scene.objects)
    for (const uint32_t index : object.materials)
      if (Material& material = scene.materials[index];
          material.derives_tangents && material.anisotropy != 0 && !has_axis[index]) {
        material.brush_axis = axis_of_revolution(*object.mesh);
        has_axis[index] = true;
      }
}

/// An unused material would still cost its textures and its features in the kernel.
void set_unused_aside(const std::vector<std::optional<MaterialUsers>>& users, Assembly& assembly) {
  Scene& scene = assembly.scene;
  std::vector<Material> all = std::exchange(scene.materials, {});
  std::vector<uint32_t> new_index(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    new_index[i] = uint32_t(scene.materials.size());
    (users[i] ? scene.materials : assembly.spare_materials).push_back(std::move(all[i]));
  }
  for (Object& object : scene.objects)
    for (uint32_t& material : object.materials) material = new_index[material];
}

}  // namespace

void assign_materials(const SceneDescription& description, SceneFiles& files, Assembly& assembly) {
  Scene& scene = assembly.scene;
  const size_t own_count = scene.materials.size();
  MaterialsByName by_name;
  for (uint32_t i = 0; i < own_count; ++i) by_name[scene.materials[i].name].push_back(i);
  const std::vector<const Section*> sections = description.all(SectionKind::material);
  for (const Section* section : sections)
    if (by_name.try_emplace(section->id.name, 1, uint32_t(scene.materials.size())).second)
      scene.materials.push_back({.name = section->id.name, .id = make_id(section->id.name)});

  for (const PlacedModel& placed : assembly.models) {
    const Model& model = *placed.model;
    const std::span own(model.objects);
    const auto objects = std::span(scene.objects).subspan(placed.first_object, own.size());
    replace_materials(description.get({SectionKind::model, placed.name}), model, own, objects, by_name,
                      scene);
    for (const auto& [section, index] : object_sections(description, placed))
      if (index)
        replace_materials(*section, model, own.subspan(*index, 1), objects.subspan(*index, 1), by_name,
                          scene);
  }

  const auto users = users_of_materials(scene);
  std::vector<const Section*> misspelt;
  for (const Section* section : sections)
    for (const uint32_t index : by_name.at(section->id.name)) {
      amend_material(description, *section, files, users[index].value_or(MaterialUsers()),
                     scene.materials[index], assembly);
      // One that the viewer has made may wait for its use.
      const bool is_spare = section->origin.place.empty() ||
                            (section->origin.in_file() && (section->has("preset") || section->has("from")));
      if (index >= own_count && !users[index] && !is_spare) misspelt.push_back(section);
    }
  note_missing_tangents(assembly);
  set_unused_aside(users, assembly);

  for (const Section* section : misspelt) {
    std::string complaint = "no model uses this material";
    if (!scene.materials.empty() && misspelt.size() <= max_guesses)
      complaint +=
          "; did you mean " + format_value(nearest_name(section->id.name, names_of(scene.materials))) + "?";
    report_unmatched(*section, complaint, scene);
  }
}

}  // namespace raykiln
