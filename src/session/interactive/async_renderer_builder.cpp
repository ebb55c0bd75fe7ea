#include "session/interactive/async_renderer_builder.h"

#include <algorithm>

#include "platform/system.h"
#include "render/custom/kernel_devices.h"

namespace raykiln {
namespace {

/// The tables of a larger environment map take too long to make between two frames.
constexpr size_t max_quick_map_texels = 1 << 20;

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
    if (device.info().compiler_blocks()) tracer->compile_ahead();
  }
  DeviceScene* uploaded = pipeline->device_scene();
  if (uploaded) {
    parts.push_back(std::async(policy, [&] { uploaded->programs()->get(BufferEditor::source()); }));
    pipeline->inspector();
  }
  for (std::future<void>& part : parts) part.get();
  // Later, it would stop the image. See `work_ahead`.
  if (pipeline->tracer() && device.info().compiler_blocks())
    uploaded->programs()->compile_variant(uploaded->defines_with_instances());
  device.finish();  // Nothing that this thread queued may outlast it.
  return pipeline;
}

}  // namespace

AsyncRendererBuilder::AsyncRendererBuilder(compute::Device& device, GeometryCache& cache,
                                           DisplayDriver& display)
    : device_(device),
      cache_(cache),
      display_(display),
      building_([&display] { display.wake(); }),
      compiling_([&display] { display.wake(); }) {}

AsyncRendererBuilder::Update AsyncRendererBuilder::update(const Scene& scene, uint64_t revision) {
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
  if (!must_look) return Update::none;

  revision_ = revision;
  const bool was_current = std::exchange(is_current_, can_take(scene));
  if (is_current_) {
    scene_ = scene;
    wants_new_pipeline_ = false;
    if (!was_current && !building_.is_pending()) {
      problem_.clear();
      attempted_.reset();
    }
  } else {
    if (pipeline_) scene_.camera = scene.camera;
    if (compiling_.is_pending())
      revision_.reset();
    else if (!building_.is_pending() && (!attempted_ || SceneDiff(*attempted_, scene).changes_structure()))
      start_building(scene);
  }
  return is_renewed ? Update::renderer : Update::scene;
}

bool AsyncRendererBuilder::blocks_device() const {
  return compiling_.is_running() && device_.info().compiler_blocks();
}

bool AsyncRendererBuilder::is_working() const {
  const DeviceScene* uploaded = pipeline_ ? pipeline_->device_scene() : nullptr;
  return building_.is_running() || compiling_.is_running() || compiling_ahead_.is_running() ||
         (uploaded && uploaded->is_merging());
}

void AsyncRendererBuilder::work_ahead() {
  DeviceScene* uploaded = pipeline_->device_scene();
  if (!uploaded || is_busy()) return;
  uploaded->start_merging();

  // The first object that moves needs kernels with instances. A CPU's cores have better things to do, and a
  // user's kernel changes too often.
  if (!pipeline_->tracer() || device_.info().backend != compute::Backend::cuda) return;
  if (compiling_ahead_.is_done()) {
    try {
      compiling_ahead_.take();
    } catch (const Error&) {
      // The edit that needs them will report it.
      may_compile_ahead_ = false;
    }
  }
  if (Defines switches = uploaded->defines_with_instances();
      may_compile_ahead_ && !compiling_ahead_.is_pending() && !uploaded->programs()->has_variant(switches))
    compiling_ahead_.start(
        [programs = uploaded->programs(), switches] { programs->compile_variant(switches); });
}

std::string AsyncRendererBuilder::activity() const {
  if (compiling_.is_pending()) return fmt::format("Compiling, {:.0f} s", compiling_.seconds());
  if (!building_.is_pending()) return {};
  return fmt::format("{}, {:.0f} s", attempted_->objects.empty() ? "Compiling" : "Preparing the scene",
                     building_.seconds());
}

bool AsyncRendererBuilder::has_large_new_map(const Scene& scene) const {
  const auto& map = scene.environment.map;
  return map && map != scene_.environment.map && map->pixels.size() > max_quick_map_texels;
}

bool AsyncRendererBuilder::can_take(const Scene& scene) const {
  // The BVHs that are built for the new pipeline would serve the old one too, but it would have to upload
  // them.
  if (wants_new_pipeline_ && attempted_) return false;
  return pipeline_ && !has_large_new_map(scene) && pipeline_->renderer().is_quick_change(scene);
}

void AsyncRendererBuilder::start_building(const Scene& scene) {
  attempted_ = scene;
  renew_watch();
  if (pipeline_ && !wants_new_pipeline_ && !has_large_new_map(scene))
    if (auto prepare = pipeline_->renderer().preparation_for(scene))
      return building_.start([prepare = std::move(prepare)] {
        prepare();
        return std::unique_ptr<RenderPipeline>();
      });
  if (pipeline_ && pipeline_->device_scene()) pipeline_->device_scene()->cancel_merging();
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
    // The pipeline has been prepared for it, or the edit has been undone.
    building_.drop();
    attempted_.reset();
    return false;
  }
  bool is_new = false;
  return attempt([&] {
           auto built = building_.take();
           Scene attempted = *std::exchange(attempted_, std::nullopt);
           if (!built) return;
           pipeline_ = std::move(built);
           scene_ = std::move(attempted);
           is_new = may_compile_ahead_ = true;
           wants_new_pipeline_ = false;
           // Each thread's heap would keep what earlier scenes and compilers took.
           platform::trim_heaps();
         }) &&
         is_new;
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
