#pragma once

#include "core/kernel_types.h"
#include "render/scene_buffers.h"
#include "scene/scene.h"

namespace raykiln {

/// What the path tracer needs to show a backdrop through glass. Elsewhere the film's alpha lets it show.
class DeviceBackdrop {
 public:
  /// Uploads a picture only if it is new. `sky_bins` are PackedSky::bins.
  RkBackdrop update(compute::Device& device, const Scene& scene, std::span<const vec2> sky_bins,
                    BufferPointer& buffer);

 private:
  std::shared_ptr<const FloatImage> picture_;
  std::optional<Environment> environment_;
  RkBackdrop packed_{};
};

}  // namespace raykiln
