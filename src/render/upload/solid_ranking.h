#pragma once

#include "scene/scene.h"

namespace raykiln {

/// What the kernels need to know of a material that has an inside.
struct SolidRank {
  uint32_t rank = 0;     ///< Where solids overlap, the higher fills the space. 0 if it has no inside.
  bool is_open = false;  ///< See RK_MATERIAL_OPEN.

  bool operator==(const SolidRank&) const = default;
};

/// The order of a scene's solids: by `priority`, and then the thinner first. So a glass outranks the drink
/// that overlaps it, and a bubble the liquid around it.
class SolidRanking {
 public:
  SolidRanking() = default;
  explicit SolidRanking(const Scene& scene);

  /// For each material.
  const std::vector<SolidRank>& ranks() const { return ranks_; }
  /// The RkSolidList at a point of the scene that was ranked.
  uint64_t solids_at(const Scene& scene, dvec3 point) const;

 private:
  std::vector<SolidRank> ranks_;
  std::vector<std::pair<uint32_t, uint32_t>> parts_;  ///< The objects and slots that are solids.
};

}  // namespace raykiln
