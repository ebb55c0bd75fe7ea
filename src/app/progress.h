#pragma once

#include <optional>
#include <string>

#include "core/stopwatch.h"

namespace raykiln {

/// "0.42 s", "12 s", "3 min 05 s" or "2 h 10 min".
std::string format_duration(double seconds);

/// A bar on a terminal, and now and then a plain line in a log. It is silent under `--quiet`.
class Progress {
 public:
  explicit Progress(size_t pictures);
  ~Progress() { finish(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// `share_done` and `samples` are of the picture with that index.
  void show(size_t picture, double share_done, int samples);
  /// Erases the bar.
  void finish() const;

 private:
  size_t pictures_;
  bool is_bar_;
  Stopwatch since_start_;
  double next_time_;
  std::optional<double> first_share_;  ///< A checkpoint's work says nothing about the time left.
};

}  // namespace raykiln
