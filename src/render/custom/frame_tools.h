#pragma once

#include "render/renderer.h"

namespace raykiln {

class FrameTools {
 public:
  explicit FrameTools(compute::Device& device);

  void clear(compute::Texture& frame);
  /// Copies the part of `whole` that starts at `corner`, and is as large as `frame`.
  void crop(const compute::Texture& whole, ivec2 corner, compute::Texture& frame);
  /// Copies all of a buffer of float4.
  void copy(const compute::Buffer& source, compute::Buffer& target);

 private:
  void launch(compute::Kernel& kernel, compute::Texture& frame);

  compute::Device& device_;
  std::unique_ptr<compute::Kernel> clear_, crop_, copy_;
};

}  // namespace raykiln
