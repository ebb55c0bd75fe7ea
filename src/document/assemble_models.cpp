#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

/// Each guess at a misspelt name looks at every name.
constexpr size_t max_guesses = 100;

/// A file may keep a section for a part that its model has since lost, but an option is meant now.
void report_unmatched(const Section& section, const std::string& complaint, Scene& scene) {
  if (!section.origin.in_file() && !section.origin.place.empty()) section.fail({}, complaint);
  scene.warnings.push_back(section.message({}, complaint));
}

void place_objects(const SceneDescription& description, const PlacedModel& placed, bool visible,
                   uint32_t first_material, Scene& scene) {
  const Model& model = *placed.model;
  scene.objects.insert(scene.objects.end(), model.objects.begin(), model.objects.end());
  const std::span objects = std::span(scene.objects).subspan(placed.first_object);
  size_t unmatched = 0;
  for (const auto& [section, index] : object_sections(description, placed)) {
    if (!index) {
      report_unmatched(*section,
                       ++unmatched <= max_guesses
                           ? no_such("object", section->id.name, names_of(model.objects))
                           : "there is no such object",
                       scene);
      continue;
    }
    Object& object = objects[*index];
    const auto changes = resolve(*section, ObjectSettings{.visible = object.visible});
    object.transform = object_change(object, changes) * object.transform;
    object.visible = changes.visible;
  }
  const Id model_id = make_id(placed.name);
  for (Object& object : objects) {
    object.id = make_id(object.name, model_id);
    object.transform = placed.transform * object.transform;
    object.visible = object.visible && visible;
    for (uint32_t& material : object.materials) material += first_material;
  }
}

void amend_material(const Section& section, Material& material) {
  apply_section(section, &material);
  if (section.has("base_color")) material.phong.diffuse = material.base_color;
  if (section.has("alpha") && !section.has("alpha_mode") && material.alpha < 1 &&
      material.alpha_mode == AlphaMode::opaque)
    material.alpha_mode = AlphaMode::blend;
}

/// The materials of each name, in the scene's order.
using MaterialsByName = std::map<std::string, std::vector<uint32_t>>;

void replace_materials(const Section& section, std::span<Object> objects,
                       const std::vector<Material>& materials, const MaterialsByName& by_name) {
  if (!section.has("material")) return;
  const auto name = section.get<std::string>("material");
  const auto found = by_name.find(name);
  if (found == by_name.end()) section.fail("material", no_such("material", name, names_of(materials)));
  for (Object& object : objects)
    std::fill(object.materials.begin(), object.materials.end(), found->second[0]);
}

std::vector<bool> used_materials(const Scene& scene) {
  std::vector<bool> used(scene.materials.size());
  for (const Object& object : scene.objects)
    for (const uint32_t material : object.materials) used[material] = true;
  return used;
}

/// An unused material would still cost its textures and its features in the kernel.
void keep_materials(const std::vector<bool>& kept, Scene& scene) {
  std::vector<uint32_t> new_index(kept.size());
  uint32_t count = 0;
  for (uint32_t i = 0; i < kept.size(); ++i) {
    if (!kept[i]) continue;
    if (count != i) scene.materials[count] = std::move(scene.materials[i]);
    new_index[i] = count++;
  }
  scene.materials.resize(count);
  for (Object& object : scene.objects)
    for (uint32_t& material : object.materials) material = new_index[material];
}

}  // namespace

std::vector<ObjectSection> object_sections(const SceneDescription& description, const PlacedModel& placed) {
  std::vector<ObjectSection> sections;
  std::unordered_map<std::string_view, size_t> places;
  for (const Section* section : description.all(SectionKind::object, placed.name)) {
    places.emplace(section->id.name, sections.size());
    sections.push_back({section});
  }
  const std::vector<Object>& objects = placed.model->objects;
  for (size_t i = 0; i < objects.size() && !sections.empty(); ++i)
    if (const auto place = places.find(objects[i].name); place != places.end())
      sections[place->second].object = i;
  return sections;
}

void place_models(const SceneDescription& description, SceneFiles& files, const Trust& trust,
                  Assembly& assembly) {
  const auto sections = description.all(SectionKind::model);
  for (const Section* section : sections)
    if (!section->has("file")) section->fail({}, "it needs a file");
  Scene& scene = assembly.scene;
  std::unordered_map<const Model*, uint32_t> first_materials;
  std::unordered_set<std::string> light_names;
  for (const Section* section : sections) {
    const auto settings = resolve<ModelSettings>(*section);
    const PlacedModel placed{
        section->id.name,
        load_for(*section, "file",
                 [&] { return files.model(settings, trust.allows_any_reference(*section)); }),
        model_transform(settings), scene.objects.size()};
    const Model& model = *placed.model;
    const auto [first_material, is_first_use] = first_materials.try_emplace(&model, scene.materials.size());
    if (is_first_use)
      scene.warnings.insert(scene.warnings.end(), model.warnings.begin(), model.warnings.end());
    // Copies of a model share its materials, unless each may play another clip on them.
    if (is_first_use || (model.animation && !model.animation->numbers.empty())) {
      first_material->second = uint32_t(scene.materials.size());
      for (const Material& material : model.materials)
        scene.materials.emplace_back(material).id = material_id(material, placed);
    }
    place_objects(description, placed, settings.visible, first_material->second, scene);
    for (const Camera& camera : model.cameras) scene.cameras.push_back(transformed(camera, placed.transform));
    for (Light light : model.lights) {
      if (light_names.contains(light.name)) light.name = placed.name + "_" + light.name;
      if (!settings.visible) continue;
      light_names.insert(light.name);
      assembly.lights.push_back({{SectionKind::light, light.name},
                                 transformed(light, placed.transform),
                                 true,
                                 assembly.models.size()});
    }
    assembly.models.push_back(placed);
  }
}

void assign_materials(const SceneDescription& description, Assembly& assembly) {
  Scene& scene = assembly.scene;
  const size_t own_count = scene.materials.size();
  MaterialsByName by_name;
  for (uint32_t i = 0; i < own_count; ++i) by_name[scene.materials[i].name].push_back(i);
  std::vector<const Section*> added;
  for (const Section* section : description.all(SectionKind::material)) {
    std::vector<uint32_t>& named = by_name[section->id.name];
    if (named.empty()) {
      named.push_back(uint32_t(scene.materials.size()));
      scene.materials.push_back({.name = section->id.name, .id = make_id(section->id.name)});
      added.push_back(section);
    }
    for (const uint32_t index : named) amend_material(*section, scene.materials[index]);
  }

  for (const PlacedModel& placed : assembly.models) {
    const auto objects = std::span(scene.objects).subspan(placed.first_object, placed.model->objects.size());
    replace_materials(description.get({SectionKind::model, placed.name}), objects, scene.materials, by_name);
    for (const auto& [section, index] : object_sections(description, placed))
      if (index) replace_materials(*section, objects.subspan(*index, 1), scene.materials, by_name);
  }

  const std::vector<bool> used = used_materials(scene);
  std::vector<const Section*> unused;
  for (size_t i = 0; i < added.size(); ++i)
    if (!used[own_count + i]) unused.push_back(added[i]);
  keep_materials(used, scene);
  for (const Section* section : unused) {
    std::string complaint = "no model uses this material";
    if (!scene.materials.empty() && unused.size() <= max_guesses)
      complaint +=
          "; did you mean " + format_value(nearest_name(section->id.name, names_of(scene.materials))) + "?";
    report_unmatched(*section, complaint, scene);
  }
}

}  // namespace raykiln
