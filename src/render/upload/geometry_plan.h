#pragma once

#include "scene/scene.h"

namespace raykiln {

/// All that the BVHs depend on. Scenes with equal plans can share them.
struct GeometryPlan {
  struct Part {
    std::shared_ptr<const Mesh> mesh;
    std::vector<bool> cutouts;  ///< For each slot, whether rays may pass through it.
    // Of a merged part alone:
    dmat4 transform{1};   ///< To the traced space.
    uint32_t object = 0;  ///< Also of a mesh that deforms: the object whose pose it takes.
    uint32_t first_slot = 0;

    /// RkLeafTriangle::slot.
    uint32_t marked_slot(size_t triangle) const;
    bool operator==(const Part&) const = default;
  };

  /// Rays are traced relative to this point, which is 0 unless the scene lies far from there.
  dvec3 origin{0};
  std::vector<Part> merged;  ///< Objects that appear once. They share one BVH, which needs no transforms.
  std::vector<Part> shared;  ///< Meshes with a BVH of their own, which instances refer to.

  bool operator==(const GeometryPlan&) const = default;
};

GeometryPlan plan_geometry(const Scene& scene);

/// For each object, its part among the plan's shared ones, or RK_NONE.
std::vector<uint32_t> shared_parts_of(const Scene& scene, const GeometryPlan& plan);

/// An object's transform into the space that rays are traced in.
dmat4 traced_transform(const Object& object, dvec3 origin);

bool is_mirroring(const dmat4& transform);
/// False where the transform flattens a mesh, so that it cannot be instanced.
bool is_invertible(const dmat4& transform);

}  // namespace raykiln
