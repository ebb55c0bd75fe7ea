#include <algorithm>
#include <unordered_map>

#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

std::vector<size_t> choose_clips(const Section& section, const Model& model) {
  if (!section.has("clip")) return model.animation ? model.animation->default_clips() : std::vector<size_t>();
  const auto choice = section.get<std::string>("clip");
  const Words names = clip_names(model);
  if (const auto index = find_name_or_index(choice, names)) return {*index};
  if (choice != "none") section.fail("clip", no_such("clip", choice, names));
  return {};
}

std::vector<AnimationPlayer::ObjectBinding> object_bindings_of(const SceneDescription& description,
                                                               const PlacedModel& placed) {
  std::vector<AnimationPlayer::ObjectBinding> object_bindings;
  for (size_t i = 0; i < placed.model->objects.size(); ++i) {
    const Object& object = placed.model->objects[i];
    if (!object.attachment) continue;
    const auto changes =
        resolve<ObjectSettings>(description.get({SectionKind::object, object.name, placed.name}));
    object_bindings.push_back({placed.first_object + i, placed.transform * object_change(object, changes)});
  }
  return object_bindings;
}

template <class Item>
void hold_given_values(const Section& section, Item& item) {
  std::erase_if(item.animated, [&](const AnimatedValue<Item>& value) { return section.has(value.key); });
}

void add_animated_lights(const SceneDescription& description, Assembly& assembly) {
  size_t index = 0;
  for (const PlacedLight& placed : assembly.lights) {
    if (!placed.visible) continue;
    const Section& section = description.get(placed.section);
    hold_given_values(section, assembly.scene.lights[index]);
    if (placed.light.place != no_node)
      assembly.scene.players[assembly.models[placed.model].player].lights.push_back(
          {index, placed.light.intensity, !section.has("position") && !section.has("direction")});
    ++index;
  }
}

void add_animated_materials(const SceneDescription& description, Assembly& assembly) {
  std::unordered_map<Id, size_t> players;
  for (const PlacedModel& placed : assembly.models)
    if (placed.model->animation)
      for (const Material& material : placed.model->materials)
        players.emplace(material_id(material, placed), placed.player);
  Scene& scene = assembly.scene;
  for (size_t i = 0; i < scene.materials.size(); ++i) {
    Material& material = scene.materials[i];
    if (material.animated.empty()) continue;
    hold_given_values(description.get({SectionKind::material, material.name}), material);
    scene.players[players.at(material.id)].materials.push_back(i);
  }
}

}  // namespace

void add_players(const SceneDescription& description, Assembly& assembly) {
  Scene& scene = assembly.scene;
  size_t camera = 0;
  for (PlacedModel& placed : assembly.models) {
    const Section& section = description.get({SectionKind::model, placed.name});
    const Model& model = *placed.model;
    AnimationPlayer player{model.animation, choose_clips(section, model), section.get("loop", false),
                           placed.transform, object_bindings_of(description, placed)};
    for (const size_t end = camera + model.cameras.size(); camera < end; ++camera)
      if (const Camera& own = scene.cameras[camera]; own.place != no_node)
        player.cameras.push_back({camera, distance(own.position, own.target)});
    if (!model.animation) continue;
    placed.player = scene.players.size();
    scene.players.push_back(std::move(player));
  }
}

void add_animated_lights_and_materials(const SceneDescription& description, Assembly& assembly) {
  add_animated_lights(description, assembly);
  add_animated_materials(description, assembly);
}

}  // namespace raykiln
