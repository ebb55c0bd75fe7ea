#pragma once

#include <vector>

#include "core/error.h"
#include "core/files.h"

namespace raykiln::compute {

/// A program did not compile. The text holds the compiler's log.
class BuildError : public Error {
 public:
  BuildError(std::string_view name, std::string_view log, std::vector<Path> files)
      : Error("{} does not compile:\n{}", name, log), files_(std::move(files)) {}

  /// As Program::files: a change to one of these may mend it.
  const std::vector<Path>& files() const { return files_; }

 private:
  std::vector<Path> files_;
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// A kernel crashed or ran too long. The device is of no more use to this process.
class DeviceFault : public Error {
 public:
  DeviceFault(std::string_view device, std::string_view api_error)
      : Error(
            "a kernel faulted on {} ({}). The usual causes are an index outside a buffer or image, and a "
            "loop "
            "that never ends. The device cannot be used again until raykiln is restarted",
            device, api_error) {}
};

}  // namespace raykiln::compute
