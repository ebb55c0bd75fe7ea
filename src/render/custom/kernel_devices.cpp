#include "render/custom/kernel_devices.h"

namespace raykiln {

std::vector<compute::DeviceInfo> choose_devices_for(const KernelSettings& kernel, std::string_view choice) {
  if (kernel.file.empty()) return compute::choose_devices(choice);
  const bool is_cuda = lowercase_extension(kernel.file) == ".cu";
  const compute::Backend backend = is_cuda ? compute::Backend::cuda : compute::Backend::opencl;
  if (kernel.plain) {
    try {
      return compute::choose_devices(choice, backend);
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      throw Error("{}: {}", kernel.file.string(), error.what());
    }
  }
  // `auto` puts CUDA first as it is.
  if (choice == "auto" && !is_cuda)
    for (const compute::DeviceInfo& device : compute::list_devices().devices)
      if (device.backend == backend && device.is_gpu) return {device};
  return compute::choose_devices(choice);
}

}  // namespace raykiln
