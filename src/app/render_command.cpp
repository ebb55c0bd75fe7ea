#include <future>

#include "app/commands.h"
#include "app/outputs.h"
#include "app/progress.h"
#include "app/reports.h"
#include "app/sampling_loop.h"
#include "app/scene_counts.h"
#include "core/log.h"
#include "io/file_cache.h"
#include "render/custom/kernel_devices.h"
#include "scene/assembly_steps.h"
#include "scene/settings.h"

namespace raykiln {
namespace {

Region chosen_region(const Options& options, ivec2 size) {
  if (!options.region) return {ivec2(0), size};
  const ivec4 numbers = options.region->value;
  if (numbers.z > size.x - numbers.x || numbers.w > size.y - numbers.y)
    throw UsageError("{}: it reaches outside the picture, which is {}x{}", options.region->words, size.x,
                     size.y);
  return {{numbers.x, numbers.y}, {numbers.z, numbers.w}};
}

SamplingGoal chosen_goal(const Options& options, const SceneDescription& description, const Scene& scene) {
  if (!options.time_limit || description.get({SectionKind::render}).has("spp"))
    return {scene.render.spp, options.time_limit};
  return {int(find_setting(SectionKind::render, "spp")->form.range.high), options.time_limit};
}

std::unique_ptr<compute::Device> open_chosen_device(const std::string& choice, const KernelSettings& kernel) {
  const std::vector<compute::DeviceInfo> devices = choose_devices_for(kernel, choice);
  if (devices.size() > 1)
    log::warning("--device {}: a render uses one device, so only {} will work", choice, devices[0].id());
  return compute::open_device(devices[0]);
}

FloatImage read_picture(Renderer& renderer, compute::Texture& frame) {
  renderer.present(frame);
  FloatImage picture(ivec2(frame.shape().size));
  frame.read({&picture.pixels[0].x, 4 * picture.pixels.size()});
  return picture;
}

}  // namespace

int render_command(const Options& options) {
  const Stopwatch since_start;
  const SceneDescription description = describe_scene(options.inputs, options.overrides);
  const Region region =
      chosen_region(options, resolve<RenderSettings>(description.get({SectionKind::render})).size);
  check_outputs(options, description, region.size);

  // A GPU's driver takes about as long to start as a scene does to load.
  FileCache files;
  auto opening =
      std::async(std::launch::async, open_chosen_device, options.device, assemble_kernel(description, files));
  const Assembly assembly = SceneAssembler(files).assemble(description);
  const Scene& scene = assembly.scene;
  RunStats stats{.triangles = count_parts(assembly).triangles,
                 .size = region.size,
                 .load_seconds = since_start.seconds()};
  const std::unique_ptr<compute::Device> device = opening.get();
  for (const std::string& warning : scene.warnings) log::warning("{}", warning);
  log::info("rendering {} triangles at {}x{} on {} ({})", stats.triangles, region.size.x, region.size.y,
            device->info().id(), device->info().name);

  const auto frame = device->create_texture({.size = ivec3(region.size, 1)});
  const auto renderer = make_renderer(*device, scene);
  renderer->restart(scene, {region});
  device->finish();

  const DeferredStop stop;
  const Stopwatch rendering;
  const bool is_complete =
      sample_until(chosen_goal(options, description, scene), *device, *renderer, *frame, stop);
  stats.render_seconds = rendering.seconds();
  stats.device = device->info();
  stats.device_bytes = device->allocated_bytes();
  stats.spp = renderer->samples();
  stats.render = renderer->stats();
  if (stats.render.paths == 0 && !is_complete) return stop.exit_status();

  for (const Path& file :
       save_outputs(options.outputs, read_picture(*renderer, *frame), scene.film, is_complete))
    log::info("wrote {}: {}{} spp in {}", file.string(), is_complete ? "" : "incomplete, ", stats.spp,
              format_duration(stats.render_seconds));
  stats.total_seconds = since_start.seconds();
  if (options.stats) write_file_atomically(*options.stats, stats_json(stats));
  return stop.exit_status();
}

}  // namespace raykiln
