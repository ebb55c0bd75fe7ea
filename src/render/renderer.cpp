#include "render/renderer.h"

#include "render/path/path_tracer.h"

namespace raykiln {

std::unique_ptr<Renderer> make_renderer(compute::Device& device, const Scene& scene, GeometryCache* cache) {
  return std::make_unique<PathTracer>(device, scene, cache);
}

}  // namespace raykiln
