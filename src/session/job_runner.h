#pragma once

#include "core/temporary_files.h"
#include "session/callbacks.h"
#include "session/devices/device_pool.h"
#include "session/render_job.h"
#include "session/render_result.h"

// The steps that take one job to its result.
namespace raykiln {

/// A job with all that it needs before its first sample.
struct OpenJob {
  RenderJob job;
  std::unique_ptr<FileLock> checkpoint_lock;
  Film film;  ///< The checkpoint's, or an empty one.
};

/// Refuses a job that cannot be done, and needs no device for that.
OpenJob open_job(RenderJob job);

/// Compiles the kernels that the job needs beside the renderer's, so that no compiler runs once it has begun.
void compile_for(const RenderJob& job, DevicePool& pool);

/// A failure after work was done comes back in the result, so that the work can be saved.
RenderResult run_job(const RenderJob& job, Film film, DevicePool& pool, const Callbacks& callbacks);

}  // namespace raykiln
