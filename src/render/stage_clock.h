#pragma once

#include <map>
#include <string>
#include <vector>

#include "compute/device.h"

namespace raykiln {

/// Adds up device time by stage. It is off by default, because events between launches cost a little.
class StageClock {
 public:
  explicit StageClock(compute::Device& device) : device_(device) {}

  void enable(bool enabled) { enabled_ = enabled; }

  /// The work queued from now on belongs to `stage`, a string literal; with null, to none.
  void begin(const char* stage) {
    if (enabled_) marks_.push_back({stage, device_.record()});
  }

  /// The seconds of each stage since the last call. Waits for the device.
  std::map<std::string, double> take() {
    std::map<std::string, double> seconds;
    for (size_t i = 1; i < marks_.size(); ++i)
      if (marks_[i - 1].stage)
        seconds[marks_[i - 1].stage] += marks_[i].event->seconds_since(*marks_[i - 1].event);
    marks_.clear();
    return seconds;
  }

 private:
  struct Mark {
    const char* stage;
    std::unique_ptr<compute::Event> event;
  };

  compute::Device& device_;
  bool enabled_ = false;
  std::vector<Mark> marks_;
};

}  // namespace raykiln
