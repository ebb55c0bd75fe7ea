#include "render/custom/kernel_devices.h"

#include "core/log.h"
#include "core/text.h"

namespace raykiln {
namespace {

compute::Backend backend_of(const KernelSettings& kernel) {
  return lowercase_extension(kernel.file) == ".cu" ? compute::Backend::cuda : compute::Backend::opencl;
}

bool is_automatic(std::string_view choice) { return lowercase(trim(choice)) == "auto"; }

}  // namespace

std::vector<compute::DeviceInfo> choose_devices_for(const KernelSettings& kernel, std::string_view choice) {
  if (kernel.file.empty()) return compute::choose_devices(choice);
  const compute::Backend backend = backend_of(kernel);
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
  if (is_automatic(choice) && backend == compute::Backend::opencl)
    for (const compute::DeviceInfo& device : compute::list_devices().devices)
      if (device.backend == backend && device.is_gpu) return {device};
  return compute::choose_devices(choice);
}

bool needs_consent(const KernelSettings& kernel, const compute::DeviceInfo& device) {
  return !kernel.scene_without_consent.empty() && !device.is_gpu;
}

void check_consent(const KernelSettings& kernel, const compute::DeviceInfo& device) {
  if (needs_consent(kernel, device))
    throw Error(
        "{} brings code of its own{}, which would run with your rights on this CPU device. If you trust the "
        "scene, add --trust, or answer the question that the viewer or a terminal asks",
        kernel.scene_without_consent.string(), kernel.file.empty() ? "" : " for " + kernel.file.string());
}

bool is_device_failure(const std::exception& error) {
  const auto* build = dynamic_cast<const compute::BuildError*>(&error);
  return build ? build->is_built_in() : dynamic_cast<const compute::DeviceError*>(&error) != nullptr;
}

std::optional<compute::DeviceInfo> next_device_for(const KernelSettings& kernel, std::string_view choice,
                                                   const std::set<std::string>& failed) {
  if (!is_automatic(choice)) return std::nullopt;
  for (const compute::DeviceInfo& device : compute::list_devices().devices)
    if (!failed.contains(device.id()) && (!kernel.plain || device.backend == backend_of(kernel)))
      return device;
  return std::nullopt;
}

std::string fallback_notice(const compute::DeviceInfo& failed, const compute::DeviceInfo& next,
                            std::string_view printable_reason) {
  return fmt::format("{} ({}) cannot start, so {} ({}) takes over: {}", failed.id(), failed.name, next.id(),
                     next.name, printable_reason);
}

void start_with_fallback(const KernelSettings& kernel, std::string_view choice,
                         const compute::DeviceInfo& first,
                         const std::function<void(const compute::DeviceInfo&)>& start) {
  std::set<std::string> failed;
  for (compute::DeviceInfo device = first;;) {
    try {
      return start(device);
    } catch (const Error& error) {
      failed.insert(device.id());
      const auto next = is_device_failure(error) ? next_device_for(kernel, choice, failed) : std::nullopt;
      if (!next) throw;
      log::write_lines(log::Level::warning, fallback_notice(device, *next, log::printable(error)));
      device = *next;
    }
  }
}

}  // namespace raykiln
