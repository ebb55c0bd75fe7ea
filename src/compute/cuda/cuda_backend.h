#pragma once

#include "compute/devices.h"

namespace raykiln::compute::cuda {

/// Best first. If there are none, `missing` or an Error says why.
DeviceList list_devices();
std::unique_ptr<Device> open_device(const DeviceInfo& info);

/// The context that is current on this thread, which may be null.
void* thread_context();
void set_thread_context(void* context);

}  // namespace raykiln::compute::cuda
