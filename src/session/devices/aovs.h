#pragma once

#include <set>

#include "session/devices/device_pool.h"
#include "session/render_job.h"
#include "session/render_result.h"

// What the camera's rays meet, traced apart from the light. Each function gives nothing if it is stopped.
namespace raykiln {

std::vector<LayerFormat> surface_aovs_among(const std::set<std::string>& names);

/// Those of the job's layers, for a region of its image. The pool must have its scene.
std::optional<ImagePlanes> trace_aovs(DevicePool& pool, const RenderJob& job, const Region& region,
                                      const std::function<bool()>& is_stopped);

/// Adds Cryptomatte's layers for objects and materials, from a pixel's first samples, unless it is stopped.
void trace_cryptomatte(DevicePool& pool, const Scene& scene, const Region& region, RenderResult& result,
                       const std::function<bool()>& is_stopped);

/// As `trace_guides`, but it leaves them in the worker's pipeline.
bool fill_guides(DeviceWorker& worker, const SampleRange& range, int samples,
                 const std::function<bool()>& is_stopped);

/// Traces the range's first `samples`, or as many of them as help.
std::optional<GuideImage> trace_guides(DevicePool& pool, const SampleRange& range, int samples,
                                       const std::function<bool()>& is_stopped);

}  // namespace raykiln
