#include "app/scene_counts.h"

#include <unordered_set>

#include "scene/tight_bounds.h"

namespace raykiln {

SceneCounts count_parts(const Assembly& assembly) {
  const Scene& scene = assembly.scene;
  SceneCounts counts;
  std::unordered_set<const void*> seen;
  for (size_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    if (!object.visible || i == assembly.ground) continue;
    ++counts.objects;
    counts.triangles += object.mesh->triangles.size();
    if (!seen.insert(object.mesh.get()).second) continue;
    ++counts.meshes;
    counts.unique_triangles += object.mesh->triangles.size();
    counts.vertices += object.mesh->positions.size();
  }
  for (const Material& material : scene.materials) {
    for (const TextureMap& map : material.maps) {
      if (!map.image || !seen.insert(map.image.get()).second) continue;
      ++counts.textures;
      for (const auto& [udim, tile] : map.image->tiles) counts.texture_bytes += bytes_in(tile);
    }
  }
  return counts;
}

WorldBox tight_bounds(const Assembly& assembly) {
  WorldBox bounds;
  for (size_t i = 0; i < assembly.scene.objects.size(); ++i)
    if (i != assembly.ground) grow_to_hold(assembly.scene.objects[i], bounds);
  return bounds;
}

}  // namespace raykiln
