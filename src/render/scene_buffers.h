#pragma once

#include "compute/device.h"
#include "shared/scene_buffers.h"

namespace raykiln {

using BufferPointer = std::unique_ptr<compute::Buffer>;

/// A member for each line of kernels/shared/scene_buffers.h.
struct SceneBuffers {
#define RAYKILN_DECLARE(type, member, parameter) BufferPointer member;
  RK_SCENE_BUFFERS(RAYKILN_DECLARE)
#undef RAYKILN_DECLARE

  /// All must exist, though they may be empty.
  void bind(compute::Kernel& kernel) const {
#define RAYKILN_BIND(type, member, parameter) kernel.set(#parameter, *(member));
    RK_SCENE_BUFFERS(RAYKILN_BIND)
#undef RAYKILN_BIND
  }
};

}  // namespace raykiln
