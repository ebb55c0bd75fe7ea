#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/task.h"

namespace raykiln::viewer {

/// Keeps the last lines of standard output, where drivers put what kernels print. All of it still goes there.
class PrintedLines {
 public:
  explicit PrintedLines(Wake wake);

  std::vector<std::string> lines() const;
  /// Returns whether any have come since the last call.
  bool poll();
  void clear();

 private:
  void take(std::string_view text);

  Wake wake_;
  mutable std::mutex mutex_;
  std::deque<std::string> lines_{""};  ///< The last is not whole yet.
  bool has_new_lines_ = false;
  std::shared_ptr<void> tap_;
};

}  // namespace raykiln::viewer
