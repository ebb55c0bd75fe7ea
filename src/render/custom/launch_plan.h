#pragma once

#include "compute/controls.h"
#include "compute/device.h"
#include "scene/kernel_settings.h"

namespace raykiln {

/// The parameters that the program fills in.
enum class Automatic {
  frame,
  width,
  height,
  sample,
  time,
  mouse,
  accumulator,
  camera_position,
  camera_right,
  camera_up,
  camera_forward,
  camera_fov,
};

/// Where each parameter of one pass gets its value.
struct PassPlan {
  struct Filled {
    const compute::Parameter* parameter;
    Automatic source;
  };
  struct Given {
    const compute::Parameter* parameter;
    KernelArgument argument;
    /// The same for all parameters that share one buffer or texture.
    std::string key;
  };

  KernelPass pass;
  std::vector<Filled> filled;
  std::vector<Given> given;
  bool takes_scene = false;
};

/// It points into the program's signatures.
struct LaunchPlan {
  std::vector<PassPlan> passes;
  std::vector<KernelControl> controls;
  std::vector<std::string> warnings;

  bool uses(Automatic source) const;
  bool takes_scene() const;
};

/// Matches parameters with arguments and defaults. What does not match is an Error that names it, and gives
/// its place; with `forgive`, a faulty argument is passed over with a warning.
LaunchPlan plan_launches(const std::vector<compute::Signature>& signatures, const KernelSettings& settings,
                         compute::Backend backend, bool forgive);

}  // namespace raykiln
