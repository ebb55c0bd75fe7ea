#pragma once

#include <set>

#include "session/devices/device_pool.h"
#include "session/render_result.h"

// What the camera's rays meet, traced apart from the light. Each function gives nothing if it is stopped.
namespace raykiln {

/// Albedo and normal are means over a pixel's first `samples`. Depth and object come from the ray through its
/// centre, since a mean of either lies on no surface.
std::optional<ImagePlanes> trace_aovs(DevicePool& pool, const Region& region,
                                      const std::set<std::string>& names, int samples,
                                      const std::function<bool()>& is_stopped);

/// Adds Cryptomatte's layers for objects and materials, from a pixel's first samples, unless it is stopped.
void trace_cryptomatte(DevicePool& pool, const Scene& scene, const Region& region, RenderResult& result,
                       const std::function<bool()>& is_stopped);

/// Traces the range's first `samples`, or as many of them as help.
std::optional<GuideImage> trace_guides(DevicePool& pool, const SampleRange& range, int samples,
                                       const std::function<bool()>& is_stopped);

}  // namespace raykiln
