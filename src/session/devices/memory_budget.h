#pragma once

#include "render/renderer.h"

namespace raykiln {

/// Halves each texture and the environment map until neither side is above `most`.
void limit_texture_size(Scene& scene, int most);

/// For a scene that does not fit a device: how much it needs, and what to try.
std::string memory_advice(const Scene& scene, GeometryCache& cache);

}  // namespace raykiln
