#pragma once

#include <future>
#include <optional>

#include "render/deform/device_rig.h"
#include "render/deform/device_surface.h"
#include "render/upload/device_geometry.h"

namespace raykiln {

/// Keeps the vertices and BVHs of a scene's deforming meshes in step with their poses, on the device.
class Deformer {
 public:
  /// All that it is given must outlive this. Each of the geometry's deforming parts is a body, and those
  /// must stay as they are. It makes the buffer of rest vertices.
  Deformer(DeformKernels& kernels, ProgramCache& programs, const DeviceGeometry& geometry,
           SceneBuffers& buffers);

  /// Shapes and refits the meshes whose poses have changed, and waits for their bounds. A BVH that has grown
  /// too loose begins to be built again on another thread.
  void follow(std::span<const Object> objects);
  /// In its present pose.
  const Box& bounds(size_t body) const { return bodies_[body].bounds; }

  /// Puts in the BVHs that are ready, or waits for all. Rays get the same hits from them. Returns how many.
  int adopt_rebuilt_bvhs(bool waits = false);

  /// The vertices of the geometry's deforming parts, four floats each, in the space of their meshes.
  size_t position_bytes() const { return vertex_count_ * sizeof(vec4); }
  /// Where the vertices of an object that deforms begin among them.
  uint32_t first_position(size_t object) const;
  const compute::InteropResource<compute::Buffer>* positions() const { return positions_.get(); }
  compute::ScopedMap<compute::Buffer> map_positions() { return positions_->acquire(); }
  /// From now on they lie in this buffer, which a graphics API may draw.
  void move_positions(std::shared_ptr<compute::InteropResource<compute::Buffer>> buffer);

 private:
  struct RebuiltBvh {
    std::vector<bvh::Record> records;
    RefitPlan plan;
  };

  struct DeformingMesh {
    const MeshPart& part() const { return placed.packed->parts[0]; }

    PlacedGeometry placed;
    uint32_t first_position = 0;
    Box bounds;
    std::optional<DeviceRig> rig;
    std::optional<DeviceSurface> surface;
    std::optional<Pose> pose;  ///< That of the device's vertices.

    BufferPointer nodes, height_starts_buffer;
    std::vector<uint32_t> height_starts;
    double built_sah_cost = 0;
    std::future<RebuiltBvh> rebuilt;
  };

  void keep_rest_vertices(const DeformingMesh& body, uint32_t first_rest);
  void take_pose(DeformingMesh& body, const Pose& pose);
  void shape(const DeformingMesh& body, const compute::Buffer& positions) const;
  void take_plan(DeformingMesh& body, const RefitPlan& plan);
  void refit(const DeformingMesh& body, const compute::Buffer& positions);
  void start_rebuilding(DeformingMesh& body, const compute::Buffer& positions) const;

  DeformKernels& kernels_;
  ProgramCache& programs_;
  const DeviceGeometry& geometry_;
  const SceneBuffers& buffers_;
  uint32_t vertex_count_ = 0;
  std::vector<DeformingMesh> bodies_;
  std::shared_ptr<compute::InteropResource<compute::Buffer>> positions_;
  BufferPointer extents_, root_extents_;
};

}  // namespace raykiln
