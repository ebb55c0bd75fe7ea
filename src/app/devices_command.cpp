#include <algorithm>

#include "app/commands.h"
#include "app/reports.h"
#include "platform/drivers.h"

namespace raykiln {

int devices_command(const Options& options) {
  const compute::DeviceList list = compute::list_devices();
  if (options.json) {
    fmt::print("{}", devices_json(list));
    return 0;
  }
  const std::string automatic = list.devices.empty() ? "" : compute::choose_devices("auto")[0].id();
  for (const compute::DeviceInfo& device : list.devices)
    fmt::print("{:<9} {}{}\n{:<9} {}, {} compute units, {:.1f} GiB, driver {}\n", device.id(), device.name,
               device.id() == automatic ? " (default)" : "", "", device.is_gpu ? "GPU" : "CPU",
               device.compute_units, double(device.memory_bytes) / (1 << 30), device.driver);
  for (const compute::MissingBackend& missing : list.missing)
    fmt::print("{:<9} not available: {}\n", backend_name(missing.backend), missing.reason);
  for (const compute::DroppedDevice& dropped : list.dropped)
    fmt::print("{:<9} leaves out {}: {}\n", backend_name(dropped.backend), dropped.name, dropped.reason);
  const auto is_opencl_cpu = [](const compute::DeviceInfo& device) {
    return device.id() == "opencl:0" && !device.is_gpu;
  };
  if (std::ranges::any_of(list.devices, is_opencl_cpu))
    fmt::print("{:<9} has no GPU. One needs its OpenCL driver. {}\n", "opencl",
               platform::opencl_gpu_advice());
  return 0;
}

}  // namespace raykiln
