#pragma once

#include "compute/opencl/api.h"

namespace raykiln::compute::opencl {

/// Queues a marker, and starts the queue's work.
std::unique_ptr<Event> record_event(const Context& context, cl_command_queue queue);
/// Holds back the queue's later work until the event, which is of the same context, is done.
void wait_on_queue(const Context& context, cl_command_queue queue, const Event& event);

}  // namespace raykiln::compute::opencl
