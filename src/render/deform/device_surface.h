#pragma once

#include "render/deform/deform_kernels.h"
#include "scene/subdivision/surface.h"

namespace raykiln {

/// Subdivides values of `width` floats on the device.
class DeviceStencils {
 public:
  DeviceStencils(DeformKernels& kernels, const Stencils& stencils, int width);

  /// All levels, beginning with the cage's, which the caller fills.
  compute::Buffer& values() const { return *values_; }
  void apply() const;

 private:
  DeformKernels& kernels_;
  const Stencils& stencils_;
  int width_;
  BufferPointer starts_, terms_, values_;
};

/// Makes a subdivision surface's vertices from its cage. The Surface must outlive it.
class DeviceSurface {
 public:
  DeviceSurface(DeformKernels& kernels, const Surface& surface);

  /// It begins with the cage's points, three floats each.
  compute::Buffer& points() const { return stencils_.values(); }
  /// UVs and colours, which no pose changes. `extras` may be empty.
  void paint(const compute::Buffer& vertices, const compute::Buffer& extras, uint32_t first_vertex) const;
  /// Positions, normals and tangents.
  void shape(const VertexTargets& targets) const;

 private:
  void displace() const;

  DeformKernels& kernels_;
  const Surface& surface_;
  DeviceStencils stencils_;
  BufferPointer parts_, wedges_, neighbours_, wedge_starts_, heights_, displaced_;
};

}  // namespace raykiln
