#pragma once

#include "render/device_scene.h"
#include "yardstick.h"

namespace raykiln::bench {

struct TraversalResult {
  double mrays_per_second = 0;
  double agreement = 0;  ///< The share of rays that hit or miss alike, at distances within 0.1%.
};

/// Traces the yardstick's rays with the renderer's own BVH and kernels, every triangle opaque. Returns
/// the results for primary, diffuse and shadow rays.
std::array<TraversalResult, 3> measure_traversal(compute::Device& device, Scene scene, GeometryCache& cache,
                                                 const Yardstick& yardstick);

}  // namespace raykiln::bench
