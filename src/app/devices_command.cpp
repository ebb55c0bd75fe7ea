#include "app/commands.h"
#include "app/reports.h"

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
  return 0;
}

}  // namespace raykiln
