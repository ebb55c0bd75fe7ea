#pragma once

#include <array>

#include "render/denoise/neural_filter.h"

namespace raykiln {

/// A view's light with its history, in the forms of denoise/signal.h.
struct ViewLight {
  RkCamera camera{};
  std::unique_ptr<compute::Buffer> shapes, lights, counts;
};

/// An edge-avoiding blur, which costs a CPU a fraction of what the network does.
class QuickFilter {
 public:
  explicit QuickFilter(compute::Device& device);

  /// Adds the launches that fill `colors`. `noise_scale` multiplies the variance.
  void plan(const NoisyPicture& picture, const ViewLight& view, float noise_scale, WorkList& work);
  const compute::Buffer& colors() const { return *colors_; }

 private:
  /// From the first stage to the first stage.
  void plan_smoothing(const ViewLight& view, WorkList& work);
  void add(WorkList& work, const ViewLight& view, compute::Kernel& kernel,
           std::function<void(compute::Kernel&)> bind);

  compute::Device& device_;
  std::unique_ptr<compute::Kernel> estimate_noise_, smooth_, modulate_, estimate_alpha_, replace_alpha_;
  std::array<std::unique_ptr<compute::Buffer>, 2> stages_;
  std::unique_ptr<compute::Buffer> colors_;
};

}  // namespace raykiln
