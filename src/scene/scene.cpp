#include "scene/scene.h"

#include <algorithm>

#include "scene/transforms.h"

namespace raykiln {

void spin_objects(Scene& scene, double degrees) {
  WorldBox bounds;
  for (const Object& object : scene.objects)
    if (object.spins && object.visible) bounds.grow(object_bounds(object));
  if (bounds.empty()) return;
  dmat4 turn = compose_transform(dvec3(0), {0, degrees, 0}, dvec3(1));
  turn[3] = dvec4(bounds.centre() - transform_vector(turn, bounds.centre()), 1);

  for (Object& object : scene.objects) {
    if (!object.spins) continue;
    object.transform = turn * object.transform;
    // Otherwise the first frame would build one BVH, and the second another.
    object.movable = true;
  }
  for (AnimationPlayer& player : scene.players)
    for (AnimationPlayer::ObjectBinding& binding : player.objects)
      if (scene.objects[binding.object].spins) binding.outer = turn * binding.outer;
  const dvec3 reach =
      dvec3(1, 0, 1) * (std::hypot(bounds.size().x, bounds.size().z) / 2) + dvec3(0, bounds.size().y / 2, 0);
  for (Decal& decal : scene.decals) {
    const dvec3 offset = transform_point(decal.placement, {0.5, 0.5, 0}) - bounds.centre();
    if (!decal.object && all(lessThanEqual(abs(offset), reach + length(decal.placement[2]))))
      decal.placement = turn * decal.placement;
  }
  scene.bounds.grow({bounds.centre() - reach, bounds.centre() + reach});
}

FilmSettings covering(FilmSettings film, double frame_aspect, double aspect) {
  const vec2 part = glm::max(dvec2(aspect / frame_aspect, frame_aspect / aspect), 1.0);
  if (film.backdrop) film.backdrop = film.backdrop->cropped((1.0f - part) / 2.0f, part);
  return film;
}

bool tints_backdrop(const Scene& scene) {
  return scene.film.has_alpha() && std::ranges::any_of(scene.materials, [](const Material& material) {
           return material.transmission > 0 || !material.animated.empty();
         });
}

std::vector<std::string> light_groups(const Scene& scene) {
  std::vector<std::string> names{environment_group, other_group, background_group};
  for (const Light& light : scene.lights)
    if (!light.group.empty() && std::ranges::count(names, light.group) == 0) names.push_back(light.group);
  return names;
}

}  // namespace raykiln
