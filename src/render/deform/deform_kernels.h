#pragma once

#include <map>

#include "render/scene_buffers.h"

namespace raykiln {

/// Where a deforming mesh's vertices go.
struct VertexTargets {
  const compute::Buffer& positions;  ///< Four floats each, for the deforming meshes alone.
  uint32_t first_position;
  const compute::Buffer& vertices;  ///< RkVertex, for the whole scene.
  uint32_t first_vertex;

  void bind(compute::Kernel& kernel) const {
    kernel.set("positions", positions);
    kernel.set("first_position", first_position);
    kernel.set("vertices", vertices);
    kernel.set("first_vertex", first_vertex);
  }
};

/// The kernels of kernels/deform, each compiled when it is first needed.
class DeformKernels {
 public:
  static constexpr int block = 128;

  explicit DeformKernels(compute::Device& device) : device_(device) {}

  compute::Device& device() const { return device_; }
  /// `values` is RK_VALUES.
  compute::Kernel& get(const std::string& file, const std::string& entry, int values = 0);
  /// With a thread for each item. It sets the parameter `count`, if there is one.
  void launch(compute::Kernel& kernel, size_t count) const;

 private:
  struct Loaded {
    std::unique_ptr<compute::Program> program;
    std::map<std::string, std::unique_ptr<compute::Kernel>> kernels;
  };

  compute::Device& device_;
  std::map<std::pair<std::string, int>, Loaded> loaded_;
};

}  // namespace raykiln
