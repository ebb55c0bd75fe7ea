#pragma once

#include <optional>
#include <unordered_set>

#include "render/upload/slot_kinds.h"

namespace raykiln {

/// All that a BVH depends on, for one of its meshes.
struct MeshPart {
  std::shared_ptr<const Mesh> mesh;
  std::vector<bool> cutouts;  ///< For each slot, whether rays may pass through it.
  dmat4 transform{1};         ///< To the traced space, for a merged part alone.

  bool operator==(const MeshPart&) const = default;
};

/// Which BVH holds each object of a scene.
struct GeometryPlan {
  /// Rays are traced relative to this point, which is 0 unless the scene lies far from there.
  dvec3 origin{0};
  /// Objects that appear once share one BVH, which needs no transforms.
  std::vector<MeshPart> merged;
  /// For each of those parts, its object; or RK_NONE once that has moved or gone.
  std::vector<uint32_t> merged_objects;
  /// Meshes with a BVH of their own, which instances refer to. One that deforms is listed for each pose.
  std::vector<MeshPart> shared;
  /// For each of those parts, its first object, whose pose it takes.
  std::vector<uint32_t> shared_objects;
  /// For each object, its part among the shared ones, or RK_NONE.
  std::vector<uint32_t> shared_parts;
  SlotKinds slot_kinds;
};

using IdSet = std::unordered_set<Id>;

/// The plan that traces fastest. Objects that have been `moved` are instances, since they may move again.
GeometryPlan plan_geometry(const Scene& scene, const IdSet& moved = {});

/// A plan that keeps the merged BVH of `earlier`: objects that it no longer holds as they are become
/// instances. There is none where that would save next to no work, or cannot be done.
std::optional<GeometryPlan> plan_edited_geometry(const Scene& scene, const IdSet& moved,
                                                 const GeometryPlan& earlier);

/// An object's transform into the space that rays are traced in.
dmat4 traced_transform(const Object& object, dvec3 origin);

bool is_mirroring(const dmat4& transform);
/// False where the transform flattens a mesh, so that it cannot be instanced.
bool is_invertible(const dmat4& transform);

}  // namespace raykiln
