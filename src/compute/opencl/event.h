#pragma once

#include "compute/opencl/api.h"

namespace raykiln::compute::opencl {

/// Queues a marker, and starts the queue's work.
std::unique_ptr<Event> record_event(const Context& context);

}  // namespace raykiln::compute::opencl
