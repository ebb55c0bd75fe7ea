#pragma once

#include "render/device_scene.h"
#include "render/layers/layer_format.h"
#include "render/renderer.h"

namespace raykiln {

inline constexpr std::array surface_aovs{RK_SURFACE_AOVS(RAYKILN_LAYER_FORMAT)};

/// Traces the layers that say what the camera's rays meet. Albedo and normal are means over a pixel's first
/// samples. The others come from the ray through its centre, since a mean of them lies on no surface.
class AovTracer {
 public:
  /// Compiles for the scene's present `defines`.
  explicit AovTracer(DeviceScene& uploaded);

  /// The samples that it takes for these layers of an image that has `spp`.
  static int samples_for(const std::set<std::string>& names, int spp);

  /// Flow leads from `scene`, which is the uploaded one, to `next`. Objects are matched by their ids.
  void set_motion(const Scene& scene, const Scene& next);
  /// Queues a tile, which goes to the targets from `first_row` on. Flow needs `set_motion` first.
  void trace(const Region& tile, int first_row, int samples, const LayerBuffers& targets);

 private:
  DeviceScene& uploaded_;
  compute::Device& device_;
  std::unique_ptr<compute::Kernel> kernel_;
  RkCamera next_camera_{};
  BufferPointer motions_, shifts_;
};

}  // namespace raykiln
