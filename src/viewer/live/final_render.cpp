#include "viewer/live/final_render.h"

#include "compute/devices.h"
#include "io/image_writer.h"
#include "render/pacer.h"

namespace raykiln::viewer {

FinalRender::FinalRender(const compute::DeviceInfo& device, const Scene& scene, GeometryCache& cache,
                         Path file, const Wake& wake)
    : file_(std::move(file)), task_(wake) {
  check_image_writable(file_, scene.render.size);
  task_.start([this, device, scene, &cache] { return render(*compute::open_device(device), scene, cache); });
}

bool FinalRender::render(compute::Device& device, const Scene& scene, GeometryCache& cache) {
  constexpr double slice_seconds = 0.04;  // The same card may be drawing the desktop.
  const Region whole{ivec2(0), scene.render.size};
  const double paths = double(whole.pixels()) * scene.render.spp;
  const auto frame = device.create_texture({.size = {whole.size, 1}});
  const auto renderer = make_renderer(device, scene, &cache);
  renderer->restart(scene, {whole});

  Pacer pacer(device, slice_seconds);
  while (!is_cancelled_ && renderer->samples() < scene.render.spp) {
    pacer.advance(*renderer, {.sample_limit = scene.render.spp}, *frame);
    pacer.wait(1);
    progress_ = double(pacer.finished_paths()) / paths;
    if (pacer.paths_per_second() > 0) seconds_left_ = (1 - progress_) * paths / pacer.paths_per_second();
  }
  pacer.wait();
  if (is_cancelled_) return false;

  renderer->present(*frame);
  FloatImage picture(whole.size);
  frame->read({&picture.pixels[0].x, 4 * picture.pixels.size()});
  write_image(file_, picture, scene.film);
  return true;
}

}  // namespace raykiln::viewer
