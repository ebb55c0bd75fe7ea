#pragma once

#include "render/upload/buffer_editor.h"
#include "render/upload/geometry_cache.h"

namespace raykiln {

/// A place in the buffers of records, triangles and vertices.
struct GeometryOffsets {
  size_t record = 0, triangle = 0, vertex = 0;

  bool operator==(const GeometryOffsets&) const = default;
};

/// A BVH with its meshes, and where the device has them.
struct PlacedGeometry {
  PackedPointer packed;
  GeometryOffsets first;

  bool operator==(const PlacedGeometry&) const = default;
};

/// Keeps the geometry in a scene's buffers. An edit appends the BVHs that are new, and erases from the merged
/// one the triangles that have left it. All else stays where it is.
class DeviceGeometry {
 public:
  /// Uploads what the buffers lack. Returns whether any mesh that deforms has its first vertices again.
  bool update(BuiltGeometry built, SceneBuffers& buffers, BufferEditor& editor);
  /// Writes the BVH over the instances, at `end().record`.
  void write_top_level(std::span<const bvh::Record> records, SceneBuffers& buffers,
                       BufferEditor& editor) const;

  const GeometryPlan& plan() const { return plan_; }
  /// It lies first in all buffers. Null until the first update.
  const PackedPointer& merged() const { return merged_; }
  /// For each of the plan's shared parts.
  const std::vector<PlacedGeometry>& shared() const { return shared_; }
  /// Indices of those that deform.
  const std::vector<uint32_t>& deforming() const { return deforming_; }
  const GeometryOffsets& end() const { return end_; }
  bool has_vertex_extras() const { return has_vertex_extras_; }

 private:
  /// Returns the parts that must be written.
  std::vector<PlacedGeometry> place(const std::vector<PackedPointer>& shared);
  std::vector<PlacedGeometry> deforming_parts() const;
  bool is_mostly_unused() const;
  void upload_all(BuiltGeometry& built, SceneBuffers& buffers, compute::Device& device);
  /// Returns as `update` does.
  bool append(const BuiltGeometry& built, SceneBuffers& buffers, BufferEditor& editor);
  void erase_merged_parts(const std::vector<uint32_t>& before, const GeometryPlan& plan,
                          SceneBuffers& buffers, BufferEditor& editor) const;

  GeometryPlan plan_;
  PackedPointer merged_;
  std::vector<PlacedGeometry> shared_, unused_;
  std::vector<uint32_t> deforming_;
  GeometryOffsets end_;
  bool has_vertex_extras_ = false;
};

}  // namespace raykiln
