#pragma once

#include <optional>
#include <string>

#include "core/stopwatch.h"

namespace raykiln {

/// A bar on a terminal, and now and then a plain line in a log. It is silent under `--quiet`.
class ProgressBar {
 public:
  explicit ProgressBar(size_t images);
  /// Erases the bar.
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// `share_done` and `samples` are of the image with that index.
  void show(size_t image, double share_done, int samples);

 private:
  size_t images_;
  bool is_bar_;
  Stopwatch since_start_;
  double next_time_;
  std::optional<double> first_share_;  ///< A checkpoint's work says nothing about the time left.
};

}  // namespace raykiln
