#pragma once

#include "render/renderer.h"

namespace raykiln {

/// For a scene that does not fit a device: how much it needs, and what to try.
std::string memory_advice(const Scene& scene, GeometryCache& cache);

}  // namespace raykiln
