#include "session/devices/memory_budget.h"

#include "core/error.h"
#include "render/upload/geometry_cache.h"
#include "render/upload/packed_materials.h"

namespace raykiln {

std::string memory_advice(const Scene& scene, GeometryCache& cache) {
  const BuiltGeometry built = cache.build(plan_geometry(scene));
  double geometry = double(built.merged->bytes()) / 1e6;
  for (const PackedPointer& packed : built.shared) geometry += double(packed->bytes()) / 1e6;
  double textures = 0;
  int longest_side = 0;
  const auto count = [&](ivec2 size, size_t bytes) {
    textures += double(bytes) / 1e6;
    longest_side = std::max({longest_side, size.x, size.y});
  };
  for (const auto& image : pack_materials(scene, dvec3(0), SolidRanking(scene).ranks()).images)
    count(size_of(*image), bytes_in(*image));
  if (const auto& map = scene.environment.map) count(map->size, map->pixels.size() * sizeof(vec4));
  const std::string remedy = textures > geometry / 4
                                 ? fmt::format("--max-texture-size {}", std::max(longest_side / 2, 1))
                                 : "fewer triangles or levels of subdivision";
  return fmt::format(
      "The scene needs about {:.0f} MB: {:.0f} for geometry and {:.0f} for textures. Try {}, or a --device "
      "with "
      "more memory",
      geometry + textures, geometry, textures, remedy);
}

}  // namespace raykiln
