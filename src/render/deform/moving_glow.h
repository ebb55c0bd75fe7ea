#pragma once

#include "render/deform/deformer.h"
#include "render/upload/packed_objects.h"

namespace raykiln {

/// The scene by which the chances of lights are set: its objects are at time 0, with no poses. So those
/// chances do not depend on which times came before, and need no work when time passes.
Scene with_objects_at_start(Scene scene);

/// Keeps the lights of glowing triangles that move or deform in their places, on the device.
class MovingGlow {
 public:
  /// The scene's, which must outlive this.
  struct SceneBuffers {
    compute::Buffer &lights, &links, &triangles;
    uint32_t first_emitter_link;
  };

  /// `placed` has its emitters numbered.
  MovingGlow(DeformKernels& kernels, const Scene& scene, const PackedGeometry& geometry,
             const PackedObjects& placed, const SceneBuffers& buffers);

  /// The deformer must have the objects' poses.
  void follow(std::span<const Object> objects, const PackedObjects& placed, Deformer* deformer) const;

 private:
  struct Glower {
    size_t object;
    uint32_t position_shift;
    BufferPointer positions;  ///< Null if the deformer has them.
  };

  DeformKernels& kernels_;
  SceneBuffers buffers_;
  std::vector<Glower> glowers_;
};

}  // namespace raykiln
