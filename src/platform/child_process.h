#pragma once

#include <memory>
#include <span>
#include <string>
#include <system_error>
#include <vector>

namespace raykiln::platform {

/// Another program, which reads what it is sent. Its destructor kills it, unless it has finished.
class ChildProcess {
 public:
  virtual ~ChildProcess() = default;

  /// False if it has stopped reading.
  virtual bool send(std::span<const std::byte> bytes) = 0;
  /// Ends its input, and waits for it. True if it has succeeded.
  virtual bool finish() = 0;
  /// The start of what it has printed, once it has finished.
  virtual std::string messages() const = 0;
};

/// Starts a program from the PATH, where Ctrl-C does not reach it. Null if that fails.
std::unique_ptr<ChildProcess> start_process(const std::vector<std::string>& words, std::error_code& failure);

}  // namespace raykiln::platform
