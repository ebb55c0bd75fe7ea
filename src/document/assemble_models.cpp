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

void place_objects(const SceneDescription& description, const PlacedModel& placed, bool visible, bool spins,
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
    object.spins = spins;
    for (uint32_t& material : object.materials) material += first_material;
  }
}

}  // namespace

void report_unmatched(const Section& section, const std::string& complaint, Scene& scene) {
  if (!section.origin.in_file() && !section.origin.place.empty()) section.fail({}, complaint);
  scene.warnings.push_back(section.message({}, complaint));
}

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
                  ModelEditor& editor, Assembly& assembly) {
  const auto sections = description.all(SectionKind::model);
  for (const Section* section : sections)
    if (!section->has("file") && !section->has("shape")) section->fail({}, "it needs a file or a shape");
  Scene& scene = assembly.scene;
  std::unordered_map<const Model*, uint32_t> first_materials;
  std::unordered_set<std::string> light_names;
  for (const Section* section : sections) {
    const auto settings = resolve<ModelSettings>(*section);
    const PlacedModel placed{section->id.name, editor.model_of(*section, files, trust),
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
    const bool is_stage = settings.shape == BasicShape::plane || settings.shape == BasicShape::backdrop;
    place_objects(description, placed, settings.visible, section->get("spins", !is_stage),
                  first_material->second, scene);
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
  editor.forget_unused();
}

}  // namespace raykiln
