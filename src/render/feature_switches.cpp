#include "render/feature_switches.h"

#include <algorithm>

#include "render/upload/packed_materials.h"
#include "render/upload/packed_shaders.h"

namespace raykiln {

namespace {

bool any_material(const Scene& scene, bool (*needs)(const Material&)) {
  // A clip must not change the kernels as it plays.
  return std::ranges::any_of(scene.materials, [&](const Material& material) {
    return needs(material) || (!material.animated.empty() && needs(with_animated_values_in_use(material)));
  });
}

}  // namespace

bool may_use_photons(const Scene& scene) {
  return scene.render.caustics == Caustics::automatic && any_material(scene, casts_caustics);
}

bool has_glass(const Defines& switches) {
  return switches.at("RK_HAS_SOLIDS") == "1" || switches.at("RK_HAS_THIN_DIELECTRICS") == "1";
}

bool has_shaders(const Scene& scene) {
  return any_material(scene, [](const Material& material) { return bool(material.shader); });
}

bool has_shaders(const Defines& switches) { return switches.at("RK_HAS_SHADERS") == "1"; }

int film_layers(const Scene& scene) {
  return scene.render.has_light_layers ? RK_COMPONENT_LAYERS + int(light_groups(scene).size()) : 0;
}

int film_layers(const Defines& switches) {
  const int groups = std::stoi(switches.at("RK_GROUP_LAYERS"));
  return groups > 0 ? RK_COMPONENT_LAYERS + groups : 0;
}

bool may_change_switches(const SceneDiff& diff) {
  return diff.materials.any() || diff.lights.any() || diff.decals || diff.transparency || diff.light_layers;
}

Defines feature_switches(const Scene& scene, const GeometryPlan& plan) {
  const auto any = [&](bool (*needs)(const Material&)) { return any_material(scene, needs); };
  const bool has_panes_or_outlines = !plan.slot_kinds.empty();
  return {{shader_header, shader_source(scene)},
          {"RK_HAS_SHADERS", std::to_string(has_shaders(scene))},
          {instance_switch, std::to_string(!plan.shared.empty())},
          {"RK_HAS_CAUSTICS", std::to_string(any(casts_caustics))},
          {"RK_HAS_CUTOUTS", std::to_string(any(is_cutout) || has_panes_or_outlines)},
          {"RK_HAS_THIN_DIELECTRICS", std::to_string(any(is_thin_glass) || has_panes_or_outlines)},
          {"RK_HAS_EXTRA_LOBES", std::to_string(any(has_extra_lobes))},
          {"RK_HAS_EXTRA_MAPS", std::to_string(any(has_extra_maps))},
          {"RK_HAS_PROJECTIONS", std::to_string(any(needs_projections) || !scene.decals.empty())},
          {"RK_HAS_PROFILES", std::to_string(std::ranges::any_of(
                                  scene.lights, [](const Light& light) { return bool(light.profile); }))},
          {"RK_HAS_BACKDROP", std::to_string(scene.film.has_alpha())},
          {"RK_GROUP_LAYERS", std::to_string(std::max(film_layers(scene) - RK_COMPONENT_LAYERS, 0))},
          {"RK_HAS_SOLIDS", std::to_string(any(is_solid))},
          {"RK_HAS_MEDIA", std::to_string(any(needs_media))}};
}

Defines without_layers(Defines switches) {
  switches.erase("RK_GROUP_LAYERS");
  return switches;
}

Defines without_shaders(Defines switches) {
  switches.erase(shader_header);
  switches.erase("RK_HAS_SHADERS");
  return switches;
}

Defines feature_switches(bool on) {
  Defines switches = without_shaders(feature_switches(Scene(), GeometryPlan()));
  for (auto& [name, value] : switches) value = std::to_string(on);
  if (on) switches["RK_GROUP_LAYERS"] = std::to_string(light_groups(Scene()).size());
  return switches;
}

}  // namespace raykiln
