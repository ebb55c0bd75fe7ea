#pragma once

#include <map>

#include "render/renderer.h"

namespace raykiln::bench {

struct RenderResult {
  double mrays_per_second = 0;
  double msamples_per_second = 0;
  std::map<std::string, double> stage_milliseconds;  ///< For one sample of every pixel.
  FloatImage image;
};

/// Renders with the scene's kernel for about `seconds`, timed by the host's clock after a warm-up.
RenderResult measure_rendering(compute::Device& device, const Scene& scene, GeometryCache& cache,
                               double seconds);

}  // namespace raykiln::bench
