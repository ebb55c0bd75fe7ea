#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/files.h"
#include "core/stopwatch.h"

namespace raykiln {

/// Notices changes to files by name, so it makes no difference how an editor saves them.
class FileWatch {
 public:
  using Time = fs::file_time_type;

  struct Change {
    std::vector<Path> files;
    Time newest = Time::min();
  };

  explicit FileWatch(double interval_seconds) : interval_seconds_(interval_seconds) {}

  void set_interval(double seconds) { interval_seconds_ = seconds; }
  /// A change that has not been reported yet is kept, for files that were watched before.
  void watch(const std::vector<Path>& files);
  /// A change is reported once the files have stood still for an interval, since saving takes steps.
  std::optional<Change> poll();

 private:
  struct Stamp {
    Time modified = Time::min();
    uintmax_t bytes = 0;

    bool operator==(const Stamp&) const = default;
  };
  struct Watched {
    Stamp reported, seen;
  };

  static Stamp stamp_of(const Path& file);

  double interval_seconds_;
  Stopwatch since_poll_;
  std::map<Path, Watched> files_;
};

}  // namespace raykiln
