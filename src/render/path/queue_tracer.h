#pragma once

#include "render/path/schedule.h"

namespace raykiln {

enum class WavefrontStage { camera, queues, shading };

constexpr int wavefront_block = RK_WAVEFRONT_BLOCK;

/// A launch of as many blocks as the device holds at once, but no more than `items` need.
compute::LaunchShape persistent_shape(const compute::Kernel& kernel, uint32_t items);

/// The kernels of entry/wavefront_trace.cl, which trace a queue of rays with persistent warps.
struct QueueTracer {
  QueueTracer(ProgramCache& programs, const Defines& defines);

  std::unique_ptr<compute::Kernel> bounces, shadows;
};

/// A program with few enough registers for a compute unit to hold that many blocks.
compute::ProgramSource wavefront_source(std::string resource, const Defines& defines, WavefrontStage stage);

}  // namespace raykiln
