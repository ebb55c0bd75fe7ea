#pragma once

#include <span>
#include <vector>

#include "render/upload/light_candidate.h"

namespace raykiln {

/// Reorders lights into groups of neighbours, and returns where each group begins, and the end. The
/// intersectable ones come first, and emissive triangles last.
std::vector<uint32_t> group_lights(std::span<LightCandidate> lights);

}  // namespace raykiln
