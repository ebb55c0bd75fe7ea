// Prints the figures of docs/animation.md, which describes the method.
#include <algorithm>

#include "compute/devices.h"
#include "core/log.h"
#include "core/stopwatch.h"
#include "io/load_scene.h"
#include "probe.h"
#include "process/setup.h"
#include "reference.h"
#include "render/renderer.h"

namespace raykiln::bench {
namespace {

constexpr int cage_around = 64, cage_across = 32, levels = 4;

/// Calls `step(i)` and waits for the device, over and over, and prints how long that takes.
template <class Step>
void time_steps(compute::Device& device, std::string_view label, const Step& step) {
  const int count = device.info().is_gpu ? 200 : 5;
  std::vector<double> times;
  for (int i = -2; i < count; ++i) {
    const Stopwatch watch;
    step(i + 2);
    device.finish();
    if (i >= 0) times.push_back(1e3 * watch.seconds());
  }
  std::sort(times.begin(), times.end());
  fmt::print("  {}: median {:.2f} ms, slowest {:.2f} ms\n", label, times[times.size() / 2], times.back());
}

void compare_hits(compute::Device& device, const Scene& scene, const DeviceScene& uploaded) {
  const Scene frozen = frozen_scene(scene, uploaded);
  const auto rays = rays_through(loose_bounds(frozen.objects[0]), 1'000'000);
  const auto hits = probe(device, uploaded, rays);
  fmt::print("  refitted against rebuilt: {} of {} rays differ; {} hit\n",
             count_differences(hits, probe(device, DeviceScene(device, frozen), rays)), rays.size(),
             std::count_if(hits.begin(), hits.end(), [](const ProbeHit& hit) { return hit.distance > 0; }));
}

void measure_subdivision(compute::Device& device) {
  const Mesh cage = torus_cage(cage_around, cage_across);
  for (const auto& [scheme, name] : {std::pair{SubdivisionScheme::catmull_clark, "Catmull-Clark"},
                                     {SubdivisionScheme::loop, "Loop"},
                                     {SubdivisionScheme::bilinear, "bilinear"}}) {
    const Stopwatch watch;
    Scene scene = subdivided_scene(cage, scheme, levels);
    Object& object = scene.objects[0];
    fmt::print("{}: {} triangles, topology and stencils in {:.2f} s\n", name, object.mesh->triangles.size(),
               watch.seconds());
    DeviceScene uploaded(device, scene);
    time_steps(device, "moving the whole cage", [&](int step) {
      object.pose.offsets = wave_offsets(cage, 0.1f, 0.1f * float(step));
      uploaded.update(scene);
    });
    fmt::print("  furthest from OpenSubdiv: {:.1e} of the size\n",
               relative_error(*object.mesh, device_positions(uploaded),
                              opensubdiv_points(cage, object.pose.offsets, scheme, levels)));
    if (scheme == SubdivisionScheme::catmull_clark) compare_hits(device, scene, uploaded);
  }
}

void measure_playing(compute::Device& device, const Path& model) {
  Scene scene = load_scene({model}, {"render.size=[1920,1080]", "model.loop=true", "ground.visible=true"});
  const SampleRange range{{{0, 0}, scene.render.size}};
  const auto renderer = make_renderer(device, scene);
  const auto frame = device.create_texture({.size = {scene.render.size, 1}});
  fmt::print("{}:\n", model.filename().string());
  time_steps(device, "a new pose and one sample at 1920 x 1080", [&](int step) {
    set_time(scene, step / 60.0);
    renderer->restart(scene, range);
    while (renderer->samples() == 0) renderer->advance({range.region.pixels(), 1}, *frame);
    renderer->present(*frame);
  });
}

}  // namespace
}  // namespace raykiln::bench

int main(int argc, char** argv) try {
  using namespace raykiln;
  process::set_up_program();
  if (argc < 2 || argv[1][0] == '-') throw Error("usage: raykiln-bench-deform DEVICE [ANIMATED-MODEL...]");
  const compute::DeviceInfo info = compute::choose_devices(argv[1]).front();
  fmt::print("{}: {}, driver {}\n", info.id(), info.name, info.driver);
  const auto device = compute::open_device(info);
  bench::measure_subdivision(*device);
  for (int i = 2; i < argc; ++i) bench::measure_playing(*device, argv[i]);
  return 0;
} catch (const std::exception& error) {
  raykiln::log::write(raykiln::log::Level::error, error.what());
  return 1;
}
