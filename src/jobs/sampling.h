#pragma once

#include "jobs/crew.h"

namespace raykiln {

/// When a render is complete: at whichever comes first.
struct SamplingGoal {
  int samples = 1;
  std::optional<double> seconds;  ///< It stops at the nearest whole sample, and never before the first.
  std::optional<double> noise;
};

struct Headway {
  double share_done = 0;
  int samples = 0;
};

/// A render's ties to the program around it.
struct Oversight {
  std::function<bool()> is_stopped = [] { return false; };
  std::function<void(const Headway&)> show = [](const Headway&) {};
  /// Called at intervals, while the film holds all work so far.
  std::function<void(const Film&)> save = [](const Film&) {};
  /// Absent: soon at first, and then every minute.
  std::optional<double> save_interval;
};

/// Adds samples to the film until the goal, and returns true, or until it is stopped.
bool fill_film(Crew& crew, Film& film, const SamplingGoal& goal, const Oversight& oversight = {});

}  // namespace raykiln
