#pragma once

#include <string>

#include "core/stopwatch.h"

namespace raykiln {

/// "0.42 s", "12 s", "3 min 05 s" or "2 h 10 min".
std::string format_duration(double seconds);

/// A bar on a terminal, and now and then a plain line in a log. It is silent under `--quiet`.
class Progress {
 public:
  Progress();
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(double share_done, int samples, double seconds_left);

 private:
  bool is_bar_;
  Stopwatch since_start_;
  double next_time_;
};

}  // namespace raykiln
