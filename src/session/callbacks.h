#pragma once

#include <functional>
#include <vector>

#include "compute/device_info.h"
#include "scene/image.h"

namespace raykiln {

struct Progress {
  double share_done = 0;  ///< Of the present job, from 0 to 1.
  int samples = 0;
  size_t job = 0;
};

/// How a render reports to its caller. All but `is_stopped` are called on the caller's thread.
struct Callbacks {
  /// Any thread may ask. Once it is true, the render hands over what it has, and ends.
  std::function<bool()> is_stopped = [] { return false; };
  std::function<void(const Progress&)> on_progress = [](const Progress&) {};
  /// If there is one, it gets the first job's image so far, a few times a second at first.
  std::function<void(FloatImage)> on_preview;
  /// These devices begin to build and compile. It is called again if `auto` goes on to another.
  std::function<void(const std::vector<compute::DeviceInfo>&)> on_devices = [](const auto&) {};
  /// All is compiled. Until then nothing can be stopped, and there is no work to lose.
  std::function<void()> on_ready = [] {};
  /// No more samples will be taken.
  std::function<void()> on_last_sample = [] {};
};

}  // namespace raykiln
