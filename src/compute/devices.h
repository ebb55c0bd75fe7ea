#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compute/device.h"

namespace raykiln::compute {

struct MissingBackend {
  Backend backend;
  std::string reason;  ///< With what to install.
};

/// A device, or a driver with none, that is there but cannot be used.
struct DroppedDevice {
  Backend backend;
  std::string name, reason;
};

struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::vector<DroppedDevice> dropped;
  std::vector<MissingBackend> missing;
};

DeviceList list_devices();

/// The devices that a `--device` value names, best first; never none. With `required`, only that back
/// end counts. `auto` asks no more drivers than it must, since starting one takes time.
std::vector<DeviceInfo> choose_devices(std::string_view choice, std::optional<Backend> required = {});

/// With `graphics`, which must be current, the device can import that context's objects if the driver allows.
std::unique_ptr<Device> open_device(const DeviceInfo& info,
                                    const std::optional<GraphicsContext>& graphics = {});

/// Calls on a CUDA device make its context current on their thread. This puts back the one that was, for a
/// program that uses CUDA itself.
class ThreadContextGuard {
 public:
  explicit ThreadContextGuard(Backend backend);
  ThreadContextGuard(const ThreadContextGuard&) = delete;
  ThreadContextGuard& operator=(const ThreadContextGuard&) = delete;
  ~ThreadContextGuard();

 private:
  std::optional<void*> context_;
};

/// Where NVRTC is looked for last. Change them only before a device is asked for.
std::vector<Path>& further_nvrtc_folders();

/// Why `compile_cuda` cannot work here, or nothing if it can.
std::optional<std::string> why_no_cuda_compiler();

struct CompiledCuda {
  std::string binary;
  std::string log;
  std::vector<Signature> signatures;
  std::string compiler;  ///< Such as "NVRTC 11.8".
};

/// Compiles as a CUDA device of that architecture (90 for sm_90) would, but needs no GPU and no driver.
CompiledCuda compile_cuda(const ProgramSource& source, int architecture = 90);

}  // namespace raykiln::compute
