#pragma once

#include "render/deform/deform_kernels.h"
#include "scene/rig.h"

namespace raykiln {

/// Morphs and skins a mesh, or a cage, on the device.
class DeviceRig {
 public:
  DeviceRig(DeformKernels& kernels, const Rig& rig);

  /// Three floats a vertex. A cage's offsets are added here.
  compute::Buffer& rest_points() { return *rest_points_; }
  void upload(const Pose& pose);

  void pose_points(const compute::Buffer& points) const;
  void pose_vertices(const VertexTargets& targets) const;

 private:
  compute::Kernel& bound(const char* entry) const;

  DeformKernels& kernels_;
  size_t count_;
  BufferPointer rest_points_, rest_frames_, skin_starts_, skin_, shift_starts_, shifts_, joints_, weights_;
};

}  // namespace raykiln
