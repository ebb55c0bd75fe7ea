#pragma once

#include <span>
#include <vector>

#include "render/upload/light_candidate.h"

namespace raykiln {

/// Reorders lights into groups of neighbours, and returns where each group begins, and the end. The
/// intersectable ones come first, ending with those sampled by solid angle, and emissive triangles last.
std::vector<uint32_t> group_lights(std::span<LightCandidate> lights);

/// Appends the tree of a group whose first light has that index, and puts the lights in its order.
void add_light_tree(std::span<LightCandidate> lights, uint32_t first_light, std::vector<RkLightNode>& nodes);

}  // namespace raykiln
