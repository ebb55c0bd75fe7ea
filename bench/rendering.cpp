#include "rendering.h"

#include <climits>

#include "core/stopwatch.h"
#include "render/path/path_tracer.h"

namespace raykiln::bench {

RenderResult measure_rendering(compute::Device& device, const Scene& scene, GeometryCache& cache,
                               double seconds) {
  const SampleRange range{{{0, 0}, scene.render.size}};
  const auto renderer = make_renderer(device, scene, &cache);
  const auto frame = device.create_texture({.size = {scene.render.size, 1}});
  const Slice slice{range.region.pixels() * (device.info().is_gpu ? 16 : 1), INT_MAX};
  RenderResult result;

  renderer->restart(scene, range);
  // A GPU goes far enough to compile the training pass, and to time the stages with what it has learned.
  while (renderer->samples() < (device.info().is_gpu ? 64 : 1)) renderer->advance(slice, *frame);
  renderer->advance(slice, *frame);
  if (auto* path_tracer = dynamic_cast<PathTracer*>(renderer.get()); path_tracer && device.info().is_gpu) {
    path_tracer->stage_clock().enable(true);
    const double samples = double(renderer->advance(slice, *frame)) / range.region.pixels();
    for (const auto& [stage, time] : path_tracer->stage_clock().take())
      result.stage_milliseconds[stage] = 1e3 * time / samples;
    path_tracer->stage_clock().enable(false);
  }

  renderer->restart(scene, range);
  device.finish();
  const Stopwatch watch;
  do {
    renderer->advance(slice, *frame);
    device.finish();
  } while (watch.seconds() < seconds);
  const double taken = watch.seconds();
  const RenderStats stats = renderer->stats();
  result.mrays_per_second = stats.rays / taken / 1e6;
  result.msamples_per_second = stats.paths / taken / 1e6;

  renderer->present(*frame);
  result.image = FloatImage(scene.render.size);
  frame->read({&result.image.pixels[0].x, 4 * result.image.pixels.size()});
  return result;
}

}  // namespace raykiln::bench
