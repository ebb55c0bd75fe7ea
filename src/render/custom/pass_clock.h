#pragma once

#include <deque>
#include <functional>

#include "compute/device.h"

namespace raykiln {

/// A pass's time on the device.
struct PassTime {
  std::string entry;
  double seconds = 0, launches = 0;  ///< In all. A band of rows is a share of a launch.
  double recent_seconds = 0;         ///< Of one whole launch, smoothed.
};

/// Times passes by events between their launches. Launches of one pass in a row need none.
class PassClock {
 public:
  explicit PassClock(compute::Device& device) : device_(device) {}

  /// The times stay while the entries do.
  void set_passes(const std::vector<std::string>& entries);
  /// Call it before queuing this share of a launch.
  void begin(size_t pass, double share);
  /// Call it once no more is queued for now.
  void end();
  /// The time since the last `begin` was a compiler's for so long. It waits for the device.
  void leave_out(const std::function<double()>& compile_seconds);
  /// Of the launches that are done. It does not wait.
  const std::vector<PassTime>& times();

 private:
  struct Span {
    size_t pass;
    double launches;
    std::shared_ptr<compute::Event> start, end;
    double compile_seconds = 0;
  };

  compute::Device& device_;
  std::vector<PassTime> times_;
  std::deque<Span> spans_;
};

}  // namespace raykiln
