#include "render/upload/solid_ranking.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "core/error.h"
#include "render/upload/geometry_plan.h"
#include "render/upload/mesh_shape.h"
#include "render/upload/packed_materials.h"

namespace raykiln {
namespace {

constexpr size_t max_solids = (1 << RK_RANK_BITS) - 1;
/// A surface that is more open than this is a sheet.
constexpr double max_openness = 0.5;
/// Ice has an index of 1.31, and water of 1.33.
constexpr float lowest_liquid_ior = 1.32f;

/// Totals over all the objects of a material.
struct Bulk {
  double area = 0, volume = 0, sheet_area = 0;

  bool is_sheet() const { return sheet_area > area / 2; }
};

/// A sheet of these can be the top of a pool or a sea.
bool may_be_liquid(const Material& material) {
  return material.ior < lowest_glass_ior || holds_medium(material);
}

double thickness(const Material& material, const Bulk& bulk) {
  if (bulk.is_sheet() || bulk.area == 0) return HUGE_VAL;
  // A ball of ice may be thicker than the drink that it stands in.
  return bulk.volume / bulk.area * (material.ior < lowest_liquid_ior ? 0.25 : 1);
}

bool contains(const Object& object, uint32_t slot, const Material& material, dvec3 point) {
  const WorldBox box = placed_shape(object, slot).bounds;
  const bool is_liquid = may_be_liquid(material);
  // A liquid may have a top and nothing else.
  const dvec3 low(box.low.x, is_liquid ? -HUGE_VAL : box.low.y, box.low.z);
  if (any(lessThan(point, low)) || any(greaterThan(point, box.high)) || !is_invertible(object.transform))
    return false;
  const dmat4 to_object = inverse(object.transform);
  const auto leaves_it = [&](dvec3 direction) {
    return count_exits(*object.mesh, slot, to_object * dvec4(point, 1), to_object * dvec4(direction, 0)) > 0;
  };
  // Not quite vertical, so that the ray meets no edge of a regular mesh.
  const dvec3 up(1.2345678e-4, 1, 0.7654321e-4);
  const bool is_pool_top = is_liquid && local_shape(object, slot).openness() > 0.1;
  return leaves_it(up) && (is_pool_top || leaves_it(-up));
}

}  // namespace

SolidRanking::SolidRanking(const Scene& scene) : ranks_(scene.materials.size()) {
  std::vector<uint32_t> solids;
  for (uint32_t i = 0; i < scene.materials.size(); ++i)
    if (is_solid(scene.materials[i])) solids.push_back(i);
  if (solids.empty()) return;
  if (solids.size() > max_solids)
    throw Error("the scene has {} materials of solid glass; the limit is {}", solids.size(), max_solids);

  std::vector<Bulk> bulks(scene.materials.size());
  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    for (uint32_t slot = 0; object.visible && slot < object.materials.size(); ++slot) {
      if (!is_solid(scene.materials[object.materials[slot]])) continue;
      const Shape shape = placed_shape(object, slot);
      if (!std::isfinite(shape.area + shape.volume)) continue;
      Bulk& bulk = bulks[object.materials[slot]];
      bulk.area += shape.area;
      bulk.volume += std::abs(shape.volume);
      if (local_shape(object, slot).openness() > max_openness) bulk.sheet_area += shape.area;
      parts_.emplace_back(i, slot);
    }
  }
  std::ranges::stable_sort(solids, {}, [&](uint32_t i) {
    return std::pair(scene.materials[i].priority, -thickness(scene.materials[i], bulks[i]));
  });
  for (uint32_t i = 0; i < solids.size(); ++i)
    ranks_[solids[i]] = {i + 1, bulks[solids[i]].is_sheet() && !may_be_liquid(scene.materials[solids[i]])};
}

uint64_t SolidRanking::solids_at(const Scene& scene, dvec3 point) const {
  std::vector<uint32_t> found;
  for (const auto& [index, slot] : parts_) {
    const uint32_t material = scene.objects[index].materials[slot];
    if (!ranks_[material].is_open && contains(scene.objects[index], slot, scene.materials[material], point))
      found.push_back(ranks_[material].rank);
  }
  std::ranges::sort(found);
  uint64_t list = 0;
  for (const uint32_t rank : found) list = list << RK_RANK_BITS | rank;
  return list;
}

}  // namespace raykiln
