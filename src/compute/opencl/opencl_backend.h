#pragma once

#include "compute/devices.h"

namespace raykiln::compute::opencl {

/// Best first. If there are none, `missing` or an Error says why.
DeviceList list_devices();
std::unique_ptr<Device> open_device(const DeviceInfo& info, const std::optional<GraphicsContext>& graphics);

}  // namespace raykiln::compute::opencl
