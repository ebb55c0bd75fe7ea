#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/task.h"

namespace raykiln::viewer {

/// Keeps the last lines of standard output, where drivers put what kernels print. All of it still goes there.
class PrintedLines {
 public:
  explicit PrintedLines(Wake wake);
  PrintedLines(const PrintedLines&) = delete;
  PrintedLines& operator=(const PrintedLines&) = delete;
  ~PrintedLines();

  std::vector<std::string> lines() const;
  /// Returns whether any have come since the last call.
  bool poll();
  void clear();

 private:
  void read_from(int pipe);

  Wake wake_;
  int earlier_output_ = -1;
  mutable std::mutex mutex_;
  std::deque<std::string> lines_{""};  ///< The last is not whole yet.
  bool has_new_lines_ = false;
  std::jthread reader_;
};

}  // namespace raykiln::viewer
