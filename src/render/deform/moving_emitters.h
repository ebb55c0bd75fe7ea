#pragma once

#include "render/deform/deformer.h"
#include "render/upload/packed_objects.h"

namespace raykiln {

/// The scene by which the probabilities of lights are set: its objects are at time 0, with no poses. So they
/// do not depend on which times came before, and need no work when time passes.
Scene with_objects_at_start(Scene scene);

/// Keeps the lights of emissive triangles that move or deform in their places, on the device.
class MovingEmitters {
 public:
  /// `placed` has its emitters numbered, and their light links begin at `first_link`. `buffers` must outlive
  /// this.
  MovingEmitters(DeformKernels& kernels, const Scene& scene, const PackedObjects& placed,
                 const SceneBuffers& buffers, uint32_t first_link);

  /// The device's vertices must have the objects' poses.
  void follow(std::span<const Object> objects, const PackedObjects& placed) const;

 private:
  DeformKernels& kernels_;
  const SceneBuffers& buffers_;
  uint32_t first_link_;
  std::vector<size_t> moving_;  ///< Objects.
};

}  // namespace raykiln
