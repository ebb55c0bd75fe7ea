#pragma once

#include <functional>
#include <set>

#include "compute/devices.h"
#include "scene/kernel_settings.h"

namespace raykiln {

/// As compute::choose_devices. A plain kernel requires the back end of its extension. With <raykiln.h> it
/// runs under either, and `auto` prefers that back end if it has a GPU.
std::vector<compute::DeviceInfo> choose_devices_for(const KernelSettings& kernel, std::string_view choice);

/// Whether the kernel is a stranger's, and would run there as native code with the user's rights.
bool needs_consent(const KernelSettings& kernel, const compute::DeviceInfo& device);
/// Throws an Error that says how to give it.
void check_consent(const KernelSettings& kernel, const compute::DeviceInfo& device);

/// Whether the device or its compiler is to blame, rather than the scene or a user's kernel.
bool is_device_failure(const std::exception& error);

/// Where `auto` goes on once the devices with these ids have failed. None if the choice is not `auto`.
std::optional<compute::DeviceInfo> next_device_for(const KernelSettings& kernel, std::string_view choice,
                                                   const std::set<std::string>& failed);

/// Says that one device takes over from another, and why. It is fit for log::write_lines.
std::string fallback_notice(const compute::DeviceInfo& failed, const compute::DeviceInfo& next,
                            std::string_view printable_reason);

/// Calls `start` with `first` and, under `auto`, with the next devices for as long as they fail.
void start_with_fallback(const KernelSettings& kernel, std::string_view choice,
                         const compute::DeviceInfo& first,
                         const std::function<void(const compute::DeviceInfo&)>& start);

}  // namespace raykiln
