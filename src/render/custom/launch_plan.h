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
  frame_index,
  launch_index,
  threads,
};

/// A buffer, a texture or an image that kernels write. Passes that have a parameter of one name share it.
struct MemoryPlan {
  enum class Kind { buffer, texture, image };

  std::string key;  ///< Its name, or a `memory_key`.
  Kind kind = Kind::buffer;
  KernelArgument argument;
  const compute::Parameter* parameter = nullptr;  ///< The first, or the first that has a type of number.
  bool is_written = false;
  bool has_last = false;  ///< A pass reads it as the last launch left it.

  bool keeps() const { return argument.options.keeps.value_or(false); }
};

/// Where each parameter of one pass gets its value.
struct PassPlan {
  struct Filled {
    const compute::Parameter* parameter;
    Automatic source;
  };
  struct Given {
    const compute::Parameter* parameter;
    std::vector<double> values;
  };
  struct Bound {
    enum class Aspect { contents, last_contents, size, bytes };

    const compute::Parameter* parameter;
    std::string key;
    Aspect aspect = Aspect::contents;
    compute::Sampler sampler;  ///< If the parameter is a texture.
  };

  KernelPass pass;
  std::vector<Filled> filled;
  std::vector<Given> given;
  std::vector<Bound> bound;
  bool takes_scene = false;
};

inline constexpr const char *frame_key = "frame", *accumulator_key = "accumulator";

/// It points into the program's signatures.
struct LaunchPlan {
  std::vector<PassPlan> passes;
  /// Checkpoints rely on the order: the accumulator, and then the rest as passes first write them. It has the
  /// frame only if a pass reads the last one.
  std::vector<MemoryPlan> memory;
  std::vector<KernelControl> controls;
  std::vector<std::string> warnings;

  bool uses(Automatic source) const;
  bool takes_scene() const;
  /// Whether anything lasts through a restart.
  bool remembers() const;
};

/// Matches parameters with arguments and defaults. What does not match is an Error that names it, and gives
/// its place; with `forgive`, a faulty argument is passed over with a warning.
LaunchPlan plan_launches(const std::vector<compute::Signature>& signatures, const KernelSettings& settings,
                         compute::Backend backend, bool forgive);

}  // namespace raykiln
