#pragma once

#include "compute/opencl/api.h"

namespace raykiln::compute::opencl {

/// As `call_at_status`, for a driver without callbacks, such as Wine's. One thread asks every millisecond.
void poll_for_status(cl_event event, cl_int status, std::function<void()> action);

}  // namespace raykiln::compute::opencl
