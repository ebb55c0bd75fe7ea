#pragma once

#include <set>

#include "io/exr_file.h"
#include "jobs/crew.h"

// What the camera's rays meet, traced apart from the light. Each function gives nothing if it is stopped.
namespace raykiln {

/// The values of `--aov`.
inline constexpr std::array<std::string_view, 4> layer_names{"albedo", "normal", "depth", "object"};

/// Albedo and normal are means over a pixel's first `samples`. Depth and object come from the ray through its
/// centre, since a mean of either lies on no surface.
std::optional<ImagePlanes> trace_layers(Crew& crew, const Region& region, const std::set<std::string>& names,
                                        int samples, const std::function<bool()>& is_stopped);

/// What a denoiser needs to know of each pixel.
struct GuideImage {
  int samples = 0;
  std::vector<RkGuide> sums;
};

/// Traces the shot's first `samples`, or as many of them as help.
std::optional<GuideImage> trace_guides(Crew& crew, const Shot& shot, int samples,
                                       const std::function<bool()>& is_stopped);

}  // namespace raykiln
