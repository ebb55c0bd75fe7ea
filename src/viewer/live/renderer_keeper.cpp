#include "viewer/live/renderer_keeper.h"

#include <malloc.h>

#include <algorithm>

#include "display/shared.h"
#include "render/custom/kernel_devices.h"

namespace raykiln::viewer {
namespace {

/// The tables of a larger environment map take too long to make between two frames.
constexpr size_t most_quick_map_texels = 1 << 20;

/// NVIDIA's OpenCL holds up calls on a device while it compiles for it.
bool compiler_blocks(const compute::Device& device) {
  return device.info().backend == compute::Backend::opencl && device.info().is_gpu;
}

std::unique_ptr<RenderKit> build_kit(compute::Device& device, const Scene& scene, GeometryCache& cache) {
  auto kit = std::make_unique<RenderKit>();
  kit->scene = scene;
  // NVIDIA's OpenCL has crashed when several threads build and launch on one device.
  const bool is_cuda = device.info().backend == compute::Backend::cuda;
  const std::launch policy = is_cuda ? std::launch::async : std::launch::deferred;
  std::future<void> denoiser, guides;
  if (scene.kernel.is_path_tracer()) {
    denoiser = std::async(policy, [&] { kit->denoiser.emplace(device); });
    auto tracer = std::make_unique<PathTracer>(device, scene, &cache);
    if (compiler_blocks(device)) tracer->compile_ahead();
    kit->tracer = tracer.get();
    kit->device_scene = &tracer->device_scene();
    kit->renderer = std::move(tracer);
    guides = std::async(policy, [&] { kit->guides.emplace(device, *kit->device_scene); });
  } else {
    auto custom = make_custom_renderer(device, scene,
                                       {.make_texture = display::shared_texture_factory(device),
                                        .forgive_arguments = true,
                                        .geometry_cache = &cache});
    kit->custom = custom.get();
    kit->device_scene = custom->device_scene();
    kit->renderer = std::move(custom);
  }
  if (kit->device_scene) kit->inspector.emplace(device, *kit->device_scene);
  for (std::future<void>* part : {&denoiser, &guides})
    if (part->valid()) part->get();
  device.finish();  // Nothing that this thread queued may outlast it.
  return kit;
}

bool would_build_alike(const Scene& a, const Scene& b) {
  const auto is_alike = [](const Object& one, const Object& other) {
    return one == other || (one.attachment && one.attachment == other.attachment && one.mesh == other.mesh);
  };
  return a.kernel == b.kernel && std::ranges::equal(a.objects, b.objects, is_alike) &&
         a.materials == b.materials && a.environment.map == b.environment.map;
}

}  // namespace

RendererKeeper::RendererKeeper(compute::Device& device, GeometryCache& cache, Notices& notices,
                               const Wake& wake)
    : device_(device), cache_(cache), notices_(notices), building_(wake), compiling_(wake) {}

RendererKeeper::News RendererKeeper::update(const Scene& scene, uint64_t revision) {
  const bool was_building = building_.is_done();
  const bool is_renewed = (was_building && take_built(scene)) || (compiling_.is_done() && take_compiled());
  if (is_renewed) reload_time_ = std::exchange(save_time_, std::nullopt);

  bool must_look = is_renewed || was_building || revision != revision_;
  if (const auto change = is_busy() ? std::nullopt : watch_.poll()) {
    save_time_ = change->newest;
    attempted_.reset();
    if (is_current_ && kit_->custom)
      compiling_.start([&device = device_, source = kit_->custom->source()] { return device.build(source); });
    else
      must_look = true;
  }
  if (!must_look) return News::none;

  revision_ = revision;
  const bool was_current = std::exchange(is_current_, can_take(scene));
  if (is_current_) {
    kit_->scene = scene;
    if (!was_current && !building_.is_pending()) {
      problem_.clear();
      attempted_.reset();
    }
  } else {
    if (kit_) kit_->scene.camera = scene.camera;
    if (compiling_.is_pending())
      revision_.reset();
    else if (!building_.is_pending() && !(attempted_ && would_build_alike(*attempted_, scene)))
      start_building(scene);
  }
  return is_renewed ? News::renderer : News::scene;
}

bool RendererKeeper::blocks_device() const { return compiling_.is_running() && compiler_blocks(device_); }

std::string RendererKeeper::activity() const {
  if (compiling_.is_pending()) return fmt::format("Compiling, {:.0f} s", compiling_.seconds());
  if (!building_.is_pending()) return {};
  return fmt::format("{}, {:.0f} s",
                     attempted_->objects.empty() ? "Compiling" : "Building trees and compiling",
                     building_.seconds());
}

bool RendererKeeper::can_take(const Scene& scene) const {
  const auto& map = scene.environment.map;
  return kit_ && kit_->renderer->is_quick_change(scene) &&
         (!map || map == kit_->scene.environment.map || map->pixels.size() <= most_quick_map_texels);
}

void RendererKeeper::start_building(const Scene& scene) {
  attempted_ = scene;
  renew_watch();
  building_.start([&device = device_, scene, &cache = cache_] { return build_kit(device, scene, cache); });
}

template <class Action>
bool RendererKeeper::attempt(const Action& action) {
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
  } else if (kit_->custom) {
    for (const std::string& warning : kit_->custom->warnings())
      notices_.add_lines(log::Level::warning, warning);
  }
  return problem_.empty();
}

bool RendererKeeper::take_built(const Scene& scene) {
  if (can_take(scene)) {
    // The edit that called for it has been undone.
    building_.drop();
    attempted_.reset();
    return false;
  }
  return attempt([&] {
    kit_ = building_.take();
    attempted_.reset();
    // Each thread's heap would keep what earlier scenes and compilers took.
    malloc_trim(0);
  });
}

bool RendererKeeper::take_compiled() {
  return attempt([&] { kit_->custom->replace_program(compiling_.take()); });
}

void RendererKeeper::renew_watch() {
  std::vector<Path> files = failed_files_;
  if (attempted_ && !attempted_->kernel.file.empty()) files.push_back(attempted_->kernel.file);
  if (kit_ && kit_->custom)
    files.insert(files.end(), kit_->custom->files().begin(), kit_->custom->files().end());
  watch_.watch(files);
}

}  // namespace raykiln::viewer
