#include "scene/scene_diff.h"

#include <algorithm>
#include <unordered_map>

namespace raykiln {
namespace {

bool emits(const Scene& scene, uint32_t object) {
  return std::ranges::any_of(scene.objects[object].materials,
                             [&](uint32_t material) { return scene.materials[material].is_emissive(); });
}

/// Objects and lights refer to materials by index, so these are compared by index.
bool have_other_emissive_materials(const Scene& before, const Scene& after) {
  const auto matters = [](const Scene& scene, size_t i) {
    return i < scene.materials.size() &&
           (scene.materials[i].is_emissive() || scene.materials[i].shadow_catcher);
  };
  const auto [fewer, more] = std::minmax({before.materials.size(), after.materials.size()});
  for (size_t i = 0; i < more; ++i)
    if ((matters(before, i) || matters(after, i)) &&
        (i >= fewer || before.materials[i] != after.materials[i]))
      return true;
  return false;
}

bool have_other_emissive_objects(const Scene& before, const Scene& after, const ListDiff& objects) {
  return std::ranges::any_of(objects.added, [&](uint32_t i) { return emits(after, i); }) ||
         std::ranges::any_of(objects.removed, [&](uint32_t i) { return emits(before, i); }) ||
         std::ranges::any_of(objects.changed, [&](uint32_t i) {
           return emits(after, i) || emits(before, objects.earlier_index(i));
         });
}

bool are_only_animated(const Scene& before, const Scene& after, const ListDiff& objects) {
  return objects.keeps_indices() && std::ranges::all_of(objects.changed, [&](uint32_t i) {
           const Object &old = before.objects[i], &object = after.objects[i];
           return object.attachment && object.attachment == old.attachment && object.mesh == old.mesh;
         });
}

}  // namespace

template <class Item>
ListDiff::ListDiff(const std::vector<Item>& before, const std::vector<Item>& after) {
  if (!std::ranges::equal(before, after, {}, &Item::id, &Item::id)) {
    // The earlier items of each id, with the first at the back.
    std::unordered_map<Id, std::vector<uint32_t>> unmatched;
    for (auto i = uint32_t(before.size()); i-- > 0;) unmatched[before[i].id].push_back(i);
    earlier_.assign(after.size(), none);
    for (uint32_t i = 0; i < after.size(); ++i) {
      std::vector<uint32_t>& candidates = unmatched[after[i].id];
      if (candidates.empty()) {
        added.push_back(i);
        continue;
      }
      earlier_[i] = candidates.back();
      candidates.pop_back();
    }
    for (const auto& [id, left] : unmatched) removed.insert(removed.end(), left.begin(), left.end());
    std::ranges::sort(removed);
  }
  for (uint32_t i = 0; i < after.size(); ++i)
    if (const uint32_t earlier = earlier_index(i); earlier != none && before[earlier] != after[i])
      changed.push_back(i);
}

SceneDiff::SceneDiff(const Scene& before, const Scene& after)
    : objects(before.objects, after.objects),
      materials(before.materials, after.materials),
      lights(before.lights, after.lights),
      only_animates_objects(are_only_animated(before, after, objects)),
      emitters((materials.any() && have_other_emissive_materials(before, after)) ||
               have_other_emissive_objects(before, after, objects)),
      environment(before.environment != after.environment),
      environment_map(before.environment.map != after.environment.map),
      bounds(before.bounds != after.bounds),
      transparency(before.film.has_alpha() != after.film.has_alpha() ||
                   before.film.transparent != after.film.transparent),
      backdrop(tints_backdrop(after) &&
               (before.film.backdrop != after.film.backdrop || before.film.gain() != after.film.gain())),
      decals(before.decals != after.decals),
      light_layers(before.render.has_light_layers != after.render.has_light_layers),
      integrator(before.render.bounces != after.render.bounces ||
                 before.render.glass_bounces != after.render.glass_bounces ||
                 before.render.caustics != after.render.caustics ||
                 before.render.caustic_blur != after.render.caustic_blur ||
                 before.render.seed != after.render.seed || before.render.clamp != after.render.clamp),
      motion_blur(before.shutter != after.shutter || (after.shutter > 0 && before.time != after.time)),
      kernel(before.kernel != after.kernel),
      camera(before.camera != after.camera),
      size(before.render.size != after.render.size),
      sample_count(before.render.spp != after.render.spp) {}

}  // namespace raykiln
