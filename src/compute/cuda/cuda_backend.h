#pragma once

#include "compute/devices.h"

namespace raykiln::compute::cuda {

/// Best first. If there are none, `missing` or an Error says why.
DeviceList list_devices();
std::unique_ptr<Device> open_device(const DeviceInfo& info);

}  // namespace raykiln::compute::cuda
