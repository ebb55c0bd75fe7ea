#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "render/upload/packed_geometry.h"

namespace raykiln {

using PackedPointer = std::shared_ptr<const PackedGeometry>;

/// A plan with its BVHs.
struct BuiltGeometry {
  GeometryPlan plan;
  PackedPointer merged;
  std::vector<PackedPointer> shared;
  BuiltBuffers merged_buffers;  ///< Null unless the device has just built `merged`.
};

/// Builds BVHs, and finds them again for as long as a scene on a device has them, or they are the latest. Any
/// thread may call it. A long build of a merged BVH holds up no other kind of call.
class GeometryCache {
 public:
  /// Builds what it lacks. `merged`, if given, is the plan's merged BVH. `programs` is as for pack_geometry.
  BuiltGeometry build(GeometryPlan plan, PackedPointer merged = nullptr, ProgramCache* programs = nullptr);
  /// Whether `build` would build nothing.
  bool has(const GeometryPlan& plan, const PackedPointer& merged = nullptr) const;

  /// In all the BVHs that it has built.
  size_t built_triangles() const { return built_triangles_; }

 private:
  PackedPointer pack(std::vector<MeshPart> parts, ProgramCache* programs, BuiltBuffers* kept = nullptr);
  PackedPointer find_merged(const std::vector<MeshPart>& parts) const;
  PackedPointer find_shared(const MeshPart& part) const;
  PackedPointer build_merged(const std::vector<MeshPart>& parts, ProgramCache* programs, BuiltBuffers& kept);
  std::vector<PackedPointer> build_shared(const std::vector<MeshPart>& parts, ProgramCache* programs);

  std::mutex merging_, sharing_;  ///< Held while building, so that several devices build a BVH once.
  mutable std::mutex mutex_;      ///< For the members below.
  std::vector<std::weak_ptr<const PackedGeometry>> merged_;
  std::map<std::pair<const Mesh*, std::vector<bool>>, std::weak_ptr<const PackedGeometry>> shared_;
  PackedPointer latest_merged_;
  std::vector<PackedPointer> latest_shared_;
  std::atomic<size_t> built_triangles_ = 0;
};

}  // namespace raykiln
