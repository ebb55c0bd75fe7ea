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

struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::vector<MissingBackend> missing;
};

DeviceList list_devices();

/// The devices that a `--device` value names, best first; never none. With `required`, only that back
/// end counts. `auto` asks no more drivers than it must, since starting one takes time.
std::vector<DeviceInfo> choose_devices(std::string_view choice, std::optional<Backend> required = {});

/// Caps the threads of CPU devices. Call it before any other function here.
void limit_cpu_threads(int count);

std::unique_ptr<Device> open_device(const DeviceInfo& info);

}  // namespace raykiln::compute
