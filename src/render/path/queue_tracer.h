#pragma once

#include "render/path/schedule.h"

namespace raykiln {

/// The threads in a block of every wavefront kernel.
constexpr int wavefront_block = 128;

/// A launch of as many blocks as the device holds at once, but no more than `items` need.
compute::LaunchShape persistent_shape(const compute::Kernel& kernel, uint32_t items);

/// The kernels of entry/wavefront_trace.cl, which trace a queue of rays with persistent warps.
struct QueueTracer {
  QueueTracer(compute::Device& device, const Defines& defines);

  std::unique_ptr<compute::Kernel> bounces, shadows;
};

/// The kernels of entry/wavefront_camera.cl and the queue tracer are built alike.
compute::ProgramSource traversal_source(std::string resource, const Defines& defines);

}  // namespace raykiln
