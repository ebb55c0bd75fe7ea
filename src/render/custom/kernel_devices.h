#pragma once

#include "compute/devices.h"
#include "scene/kernel_settings.h"

namespace raykiln {

/// As compute::choose_devices. A plain kernel requires the back end of its extension. With <raykiln.h> it
/// runs under either, and `auto` prefers that back end if it has a GPU.
std::vector<compute::DeviceInfo> choose_devices_for(const KernelSettings& kernel, std::string_view choice);

}  // namespace raykiln
