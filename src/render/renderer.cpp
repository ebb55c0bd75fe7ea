#include "render/renderer.h"

#include "core/log.h"
#include "render/custom/custom_renderer.h"
#include "render/path/path_tracer.h"

namespace raykiln {

std::unique_ptr<Renderer> make_renderer(compute::Device& device, const Scene& scene, GeometryCache* cache) {
  if (scene.kernel.is_path_tracer()) return std::make_unique<PathTracer>(device, scene, cache);
  auto renderer = make_custom_renderer(device, scene, {.geometry_cache = cache});
  for (const std::string& warning : renderer->warnings()) log::write_lines(log::Level::warning, warning);
  return renderer;
}

}  // namespace raykiln
