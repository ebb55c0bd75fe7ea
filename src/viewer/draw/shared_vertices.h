#pragma once

#include "display/shared.h"
#include "render/device_scene.h"

namespace raykiln::viewer {

/// The GL vertex buffer in which the device keeps the meshes that deform. Kernels write it, the BVH's
/// triangles are taken from it, and the raster preview draws it.
class SharedVertices {
 public:
  struct Run {
    const Mesh* mesh = nullptr;
    size_t first = 0;    ///< Vertices are four floats each.
    dmat4 transform{1};  ///< The one that goes with their pose.
  };

  /// Call it while the device is idle. `uploaded` holds `scene`, and may be null. Where the buffer cannot be
  /// shared, it is copied only if it `is_drawn`.
  void update(compute::Device& device, const DeviceScene* uploaded, const Scene& scene, bool is_drawn);

  /// Null if the buffer does not hold that object with that mesh.
  const Run* find(size_t object, const Mesh& mesh) const;
  GLuint name() const { return name_; }
  /// None if no mesh deforms.
  std::optional<bool> is_shared() const {
    return buffer_ ? std::optional(buffer_->is_shared()) : std::nullopt;
  }

 private:
  std::shared_ptr<display::SharedBuffer> buffer_;
  GLuint name_ = 0;
  std::vector<Run> runs_;  ///< For each object, while it is drawn.
};

}  // namespace raykiln::viewer
