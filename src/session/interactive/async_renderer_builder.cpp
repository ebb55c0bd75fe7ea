#include "session/interactive/async_renderer_builder.h"

#include <malloc.h>

#include <algorithm>

#include "render/custom/kernel_devices.h"

namespace raykiln {
namespace {

/// The tables of a larger environment map take too long to make between two frames.
constexpr size_t most_quick_map_texels = 1 << 20;

/// NVIDIA's OpenCL holds up calls on a device while it compiles for it.
bool compiler_blocks(const compute::Device& device) {
  return device.info().backend == compute::Backend::opencl && device.info().is_gpu;
}

std::unique_ptr<RenderPipeline> build_pipeline(compute::Device& device, const Scene& scene,
                                               const CustomOptions& options) {
  auto pipeline = std::make_unique<RenderPipeline>(device, scene, options);
  // NVIDIA's OpenCL has crashed when several threads build and launch on one device.
  const bool is_cuda = device.info().backend == compute::Backend::cuda;
  const std::launch policy = is_cuda ? std::launch::async : std::launch::deferred;
  std::vector<std::future<void>> parts;
  if (PathTracer* tracer = pipeline->tracer()) {
    parts.push_back(std::async(policy, [&] { pipeline->denoiser(); }));
    parts.push_back(std::async(policy, [&] { pipeline->guides(); }));
    if (compiler_blocks(device)) tracer->compile_ahead();
  }
  if (pipeline->device_scene()) pipeline->inspector();
  for (std::future<void>& part : parts) part.get();
  device.finish();  // Nothing that this thread queued may outlast it.
  return pipeline;
}

bool would_build_alike(const Scene& a, const Scene& b) {
  const auto is_alike = [](const Object& one, const Object& other) {
    return one == other || (one.attachment && one.attachment == other.attachment && one.mesh == other.mesh);
  };
  return a.kernel == b.kernel && std::ranges::equal(a.objects, b.objects, is_alike) &&
         a.materials == b.materials && a.environment.map == b.environment.map;
}

}  // namespace

AsyncRendererBuilder::AsyncRendererBuilder(compute::Device& device, GeometryCache& cache,
                                           DisplayDriver& display)
    : device_(device),
      cache_(cache),
      display_(display),
      building_([&display] { display.wake(); }),
      compiling_([&display] { display.wake(); }) {}

AsyncRendererBuilder::News AsyncRendererBuilder::update(const Scene& scene, uint64_t revision) {
  const bool was_building = building_.is_done();
  const bool is_renewed = (was_building && take_built(scene)) || (compiling_.is_done() && take_compiled());
  if (is_renewed) reload_time_ = std::exchange(save_time_, std::nullopt);

  bool must_look = is_renewed || was_building || revision != revision_;
  if (const auto change = is_busy() ? std::nullopt : watch_.poll()) {
    save_time_ = change->newest;
    attempted_.reset();
    if (is_current_ && pipeline_->custom())
      compiling_.start(
          [&device = device_, source = pipeline_->custom()->source()] { return device.build(source); });
    else
      must_look = true;
  }
  if (!must_look) return News::none;

  revision_ = revision;
  const bool was_current = std::exchange(is_current_, can_take(scene));
  if (is_current_) {
    scene_ = scene;
    if (!was_current && !building_.is_pending()) {
      problem_.clear();
      attempted_.reset();
    }
  } else {
    if (pipeline_) scene_.camera = scene.camera;
    if (compiling_.is_pending())
      revision_.reset();
    else if (!building_.is_pending() && !(attempted_ && would_build_alike(*attempted_, scene)))
      start_building(scene);
  }
  return is_renewed ? News::renderer : News::scene;
}

bool AsyncRendererBuilder::blocks_device() const {
  return compiling_.is_running() && compiler_blocks(device_);
}

std::string AsyncRendererBuilder::activity() const {
  if (compiling_.is_pending()) return fmt::format("Compiling, {:.0f} s", compiling_.seconds());
  if (!building_.is_pending()) return {};
  return fmt::format("{}, {:.0f} s",
                     attempted_->objects.empty() ? "Compiling" : "Building trees and compiling",
                     building_.seconds());
}

bool AsyncRendererBuilder::can_take(const Scene& scene) const {
  const auto& map = scene.environment.map;
  return pipeline_ && pipeline_->renderer().is_quick_change(scene) &&
         (!map || map == scene_.environment.map || map->pixels.size() <= most_quick_map_texels);
}

void AsyncRendererBuilder::start_building(const Scene& scene) {
  attempted_ = scene;
  renew_watch();
  const CustomOptions options{.make_texture = display_.argument_textures(device_),
                              .forgive_arguments = true,
                              .geometry_cache = &cache_};
  building_.start([&device = device_, scene, options] { return build_pipeline(device, scene, options); });
}

template <class Action>
bool AsyncRendererBuilder::attempt(const Action& action) {
  problem_.clear();
  failed_files_.clear();
  try {
    action();
  } catch (const compute::DeviceFault&) {
    throw;
  } catch (const std::exception& error) {
    problem_ = log::printable(error);
    has_device_failure_ = is_device_failure(error);
    if (const auto* build = dynamic_cast<const compute::BuildError*>(&error)) failed_files_ = build->files();
  }
  renew_watch();
  if (!problem_.empty()) {
    log::write_lines(log::Level::error, problem_);
    save_time_.reset();
  } else if (pipeline_->custom()) {
    for (const std::string& warning : pipeline_->custom()->warnings())
      display_.notify(log::Level::warning, warning);
  }
  return problem_.empty();
}

bool AsyncRendererBuilder::take_built(const Scene& scene) {
  if (can_take(scene)) {
    // The edit that called for it has been undone.
    building_.drop();
    attempted_.reset();
    return false;
  }
  return attempt([&] {
    pipeline_ = building_.take();
    scene_ = *attempted_;
    attempted_.reset();
    // Each thread's heap would keep what earlier scenes and compilers took.
    malloc_trim(0);
  });
}

bool AsyncRendererBuilder::take_compiled() {
  return attempt([&] { pipeline_->custom()->replace_program(compiling_.take()); });
}

void AsyncRendererBuilder::renew_watch() {
  std::vector<Path> files = failed_files_;
  if (attempted_ && !attempted_->kernel.file.empty()) files.push_back(attempted_->kernel.file);
  if (pipeline_ && pipeline_->custom())
    files.insert(files.end(), pipeline_->custom()->files().begin(), pipeline_->custom()->files().end());
  watch_.watch(files);
}

}  // namespace raykiln
