#pragma once

#include <optional>

#include "app/stop_signal.h"
#include "render/renderer.h"

namespace raykiln {

/// When a render is complete: at whichever comes first.
struct SamplingGoal {
  int samples = 1;
  std::optional<double> seconds;  ///< It stops at the nearest whole sample, and never before the first.
};

/// Keeps the device busy with a restarted renderer, and shows progress. Returns once the device is idle:
/// true at the goal, and false if a signal came first.
bool sample_until(const SamplingGoal& goal, compute::Device& device, Renderer& renderer,
                  compute::Texture& frame, const DeferredStop& stop);

}  // namespace raykiln
