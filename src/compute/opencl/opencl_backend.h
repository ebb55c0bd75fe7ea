#pragma once

#include "compute/device.h"

namespace raykiln::compute::opencl {

/// Best first. If there are none, an Error says why.
std::vector<DeviceInfo> list_devices();
std::unique_ptr<Device> open_device(const DeviceInfo& info, const std::optional<GraphicsContext>& graphics);

}  // namespace raykiln::compute::opencl
