#pragma once

#include "render/custom/custom_renderer.h"
#include "session/render_job.h"
#include "session/render_result.h"

namespace raykiln {

/// Adds what a kernel has made besides `result.colors`: its further images, the memory that the job saves,
/// and its counts of NaN and infinity, of which it warns.
void read_kernel_outputs(const CustomRenderer& kernel, const RenderJob& job, RenderResult& result);

}  // namespace raykiln
