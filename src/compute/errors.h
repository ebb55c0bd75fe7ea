#pragma once

#include <vector>

#include "core/error.h"
#include "core/files.h"
#include "core/log.h"

namespace raykiln::compute {

/// A program did not compile. The text holds the compiler's log.
class BuildError : public MultilineError {
 public:
  BuildError(std::string_view name, std::string_view log, std::vector<Path> files, bool is_built_in)
      : MultilineError("{} does not compile:\n{}", log::printable(name), log),
        files_(std::move(files)),
        is_built_in_(is_built_in) {}

  /// If so, the compiler is at fault rather than the source.
  bool is_built_in() const { return is_built_in_; }
  /// As Program::files: a change to one of these may mend it.
  const std::vector<Path>& files() const { return files_; }

 private:
  std::vector<Path> files_;
  bool is_built_in_;
};

/// The device or its driver failed, so another device may do better.
class DeviceError : public Error {
 public:
  using Error::Error;
};

class OutOfMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// A kernel crashed or ran too long. The device is of no more use to this process.
class DeviceFault : public DeviceError {
 public:
  DeviceFault(std::string_view device, std::string_view api_error)
      : DeviceError(
            "a kernel faulted on {} ({}). The usual causes are an index outside a buffer or image, and a "
            "loop "
            "that never ends. The device cannot be used again until raykiln is restarted",
            device, api_error) {}
};

}  // namespace raykiln::compute
