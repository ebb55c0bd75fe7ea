#pragma once

#include "session/callbacks.h"
#include "session/devices/device_pool.h"
#include "session/render_job.h"

namespace raykiln {

struct Checkpointing {
  /// If there is one, it is called at intervals, while the film holds all work so far.
  std::function<void()> save;
  /// Absent: soon at first, and then every minute.
  std::optional<double> interval;
};

/// Adds samples to the film until the goal, and returns true, or until it is stopped. With a `preview`,
/// rounds are short, and it is called between them.
bool fill_film(DevicePool& pool, Film& film, const SamplingGoal& goal, const Callbacks& callbacks = {},
               const Checkpointing& checkpointing = {}, const std::function<void()>& preview = nullptr);

}  // namespace raykiln
