#include "session/interactive/interactive_render.h"

#include "compute/source/shader.h"
#include "render/custom/kernel_devices.h"

namespace raykiln {
namespace {

/// A coarse image is refined once the scene has stood still for this long.
constexpr double settling_seconds = 0.15;
/// The resolution drops to keep a changing image within this time. A CPU also draws the window.
constexpr double gpu_frame_seconds = 1.0 / 30, cpu_frame_seconds = 0.06;

double aspect_of(ivec2 size) { return double(size.x) / size.y; }

}  // namespace

InteractiveRender::InteractiveRender(std::unique_ptr<compute::Device> device, GeometryCache& cache,
                                     DisplayDriver& display)
    : device_(std::move(device)),
      display_(display),
      builder_(*device_, cache, display),
      pacer_(*device_, 0.014),
      resolution_(device_->info().is_gpu ? gpu_frame_seconds : cpu_frame_seconds,
                  (device_->info().is_gpu ? 1e-6 : 5e-6) / device_->info().compute_units),
      waiting_([&display] { display.wake(); }) {}

bool InteractiveRender::update(const Scene& scene, uint64_t revision, const ViewRequest& request) {
  if (has_faulted_) return false;
  try {
    step(scene, revision, request);
  } catch (const Error& error) {
    has_faulted_ = dynamic_cast<const compute::DeviceFault*>(&error) != nullptr;
    // A user's kernel may ask for a launch that no device can make.
    has_launch_failure_ = !has_faulted_ && pipeline() && pipeline()->tracer() && is_device_failure(error);
    if (problem_ != log::printable(error)) log::error(error);
    problem_ = log::printable(error);
    batch_.reset();
    is_finished_ = true;
    // The dead device may still hold the textures, and GL would wait for them forever.
    if (has_faulted_) {
      shown_ = {};
      display_.hide();
      has_new_image_ = false;
    }
  }
  return std::exchange(has_new_image_, false);
}

void InteractiveRender::step(const Scene& scene, uint64_t revision, const ViewRequest& request) {
  if (builder_.blocks_device() || (batch_ && !await_batch())) return;
  if (batch_) close_batch();
  pending_update_ = std::max(pending_update_, builder_.update(scene, revision));
  revision_ = revision;
  request_.is_paused = request.is_paused;
  awaits_scene_ = awaits_scene_ && !builder_.is_current();
  if (!pipeline() || request.is_paused || awaits_scene_ || builder_.blocks_device()) return;
  take_changes(request, std::exchange(pending_update_, AsyncRendererBuilder::Update::none));
  if (!problem_.empty()) return;
  if (!done_.is_new && builder_.is_current()) builder_.work_ahead();
  display_.share_vertices(*device_, pipeline()->device_scene(), scene_);
  if (level_ > 0 && is_finished_ && since_change_.seconds() >= settling_seconds)
    restart(DynamicResolution::refined(level_), Denoiser::History::reuse);
  if (PathTracer* tracer = pipeline()->tracer(); tracer && !done_.is_new && tracer->can_improve_draft())
    restart(level_, Denoiser::History::reuse);
  // A CPU device pauses while the window draws a refined image, which could else hold up input for twice
  // as long. That costs nothing, since both use the same cores.
  if (has_new_image_ && !is_changed_ && !device_->info().is_gpu) return;
  if (wants_work() || wanted_pick_) queue_batch();
}

bool InteractiveRender::take_failure_to_start() {
  const bool has_failed = builder_.take_device_failure() || std::exchange(has_launch_failure_, false);
  return has_failed && !shown_.color;
}

void InteractiveRender::forget_scene() {
  builder_.forget_scene();
  awaits_scene_ = forgets_ = true;
  full_size_ = ivec2(0);
  problem_.clear();
}

std::optional<double> InteractiveRender::seconds_to_next_work() const {
  if (has_faulted_ || waiting_.is_pending() || builder_.blocks_device()) return std::nullopt;
  if (batch_) return 0;
  if (!pipeline() || request_.is_paused || awaits_scene_ || !problem_.empty()) return std::nullopt;
  if (wants_work() || wanted_pick_) return 0;
  if (level_ > 0 && is_finished_) return std::max(settling_seconds - since_change_.seconds(), 0.0);
  return std::nullopt;
}

std::optional<ivec2> InteractiveRender::fixed_size() const {
  const CustomRenderer* custom = pipeline() ? pipeline()->custom() : nullptr;
  const auto has_grid = [](const PassPlan& pass) { return pass.pass.grid.has_value(); };
  const bool is_fixed =
      custom && (custom->plan().remembers() || std::ranges::any_of(custom->plan().passes, has_grid));
  return is_fixed ? builder_.scene().render.size : request_.fixed_size;
}

bool InteractiveRender::may_lower_resolution() const {
  const auto has_threads = [](const PassPlan& pass) { return pass.pass.threads && !pass.pass.once; };
  const CustomRenderer* custom = pipeline()->custom();
  return !fixed_size() && !scene_.kernel.print_pixel &&
         !(custom && std::ranges::any_of(custom->plan().passes, has_threads));
}

bool InteractiveRender::follows_camera() const {
  return !pipeline() || !pipeline()->custom() || pipeline()->custom()->uses_camera() ||
         mode() != ViewMode::color;
}

void InteractiveRender::note_reloaded_shader(const Scene& next) {
  for (size_t i = 0; i < std::min(scene_.materials.size(), next.materials.size()); ++i) {
    const Shader *old = scene_.materials[i].shader.get(), *now = next.materials[i].shader.get();
    if (!old || !now || now->modified <= old->modified || old->files.empty() ||
        old->files[0] != now->files.at(0))
      continue;
    reload_time_ = now->modified;
    reloaded_file_ = now->files[0];
  }
}

bool InteractiveRender::is_live() const {
  return pipeline() && pipeline()->custom() && pipeline()->custom()->is_live();
}

std::string InteractiveRender::activity() const {
  if (builder_.is_busy()) return builder_.activity();
  // Some drivers finish compiling at a kernel's first launch.
  if (waiting_.is_pending() && waiting_.seconds() > 1)
    return fmt::format("Waiting for the device, {:.0f} s", waiting_.seconds());
  return {};
}

void InteractiveRender::take_changes(const ViewRequest& request, AsyncRendererBuilder::Update update_kind) {
  RenderPipeline& pipeline = *builder_.pipeline();
  const bool is_renewed = update_kind == AsyncRendererBuilder::Update::renderer;
  const bool has_scene_update = update_kind != AsyncRendererBuilder::Update::none;
  const SceneDiff diff = has_scene_update ? SceneDiff(scene_, builder_.scene()) : SceneDiff();
  forgets_ |= request.forgettings != request_.forgettings;
  const bool is_relit =
      is_renewed || forgets_ || request.repeats != request_.repeats || diff.changes_radiance();
  const bool is_shown_otherwise = request.mode != request_.mode || request.memory != request_.memory ||
                                  request.denoises != request_.denoises || diff.sample_count;
  // A user's kernel keeps its image in the frame, which the other views draw over.
  const bool has_lost_frame = pipeline.custom() && request.mode != request_.mode;
  const bool is_selection_changed = is_renewed || *request.mask != mask_;

  request_ = request;
  const ivec2 full_size = fixed_size().value_or(request.size);
  const bool is_moved = full_size != full_size_ || (diff.camera && follows_camera()) || diff.size;
  if (is_renewed) {
    reload_time_ = builder_.take_reload_time();
    reloaded_file_ = builder_.scene().kernel.file;
  }
  if (diff.materials.any()) note_reloaded_shader(builder_.scene());
  if (has_scene_update) scene_ = builder_.scene();
  if (pipeline.tracer()) pipeline.tracer()->stage_clock().enable(request.is_profiled);
  if (is_selection_changed) {
    mask_ = *request.mask;
    if (pipeline.device_scene()) pipeline.inspector().set_selection(mask_);
    done_.selection_rows = 0;
    done_.has_new_selection = true;
  }
  if (is_shown_otherwise) {
    done_.inspected_rows = 0;
    done_.presented_samples = 0;
    done_.denoiser_is_at_work = done_.awaits_network = false;
    is_finished_ = false;
  }
  if (!is_relit && !is_moved && !has_lost_frame) return;

  if (full_size != full_size_) targets_.clear();
  full_size_ = full_size;
  problem_.clear();
  since_change_.restart();
  is_changed_ = true;
  restart(may_lower_resolution() ? resolution_.choose(full_size) : 0,
          is_relit ? Denoiser::History::discard : Denoiser::History::reuse);
}

void InteractiveRender::restart(int level, Denoiser::History history) {
  RenderPipeline& pipeline = *builder_.pipeline();
  level_ = level;
  size_ = DynamicResolution::size_at(full_size_, level);
  done_ = {};

  Scene fitted = scene_;
  fitted.render.size = size_;
  if (pipeline.device_scene())
    fitted.camera = covering(scene_.camera, aspect_of(scene_.render.size), aspect_of(full_size_));
  fitted.film = covering(scene_.film, aspect_of(scene_.render.size), aspect_of(full_size_));
  // Each restart gets other noise, so that earlier views add something new. Later sample indices would do
  // that too, but the path tracer learns about the lights before it takes those.
  if (pipeline.tracer()) fitted.render.seed += 0x9e3779b9u * uint32_t(stats_.restarts);
  const SampleRange range{.region = {ivec2(0), size_},
                          .is_interactive = true,
                          .frame = int(stats_.restarts++ % INT32_MAX),
                          .forgets = std::exchange(forgets_, false)};
  stats_.device_seconds = 0;
  stats_.samples = 0;
  if (pipeline.restart(fitted, range)) pipeline.inspector().set_selection(mask_);
  if (pipeline.tracer()) {
    pipeline.restart_guides(range);
    pipeline.denoiser().begin_view(fitted.camera, size_, history, fitted.film.has_alpha());
  }
  if (!targets_[level].color) targets_[level].color = display_.create_texture(*device_, size_);
  is_finished_ = false;
}

bool InteractiveRender::await_batch() {
  if (!waiting_.is_pending()) {
    batch_->end->wait();
    return true;
  }
  if (!waiting_.is_done()) return false;
  waiting_.take();
  return true;
}

void InteractiveRender::close_batch() {
  Batch batch = *std::exchange(batch_, std::nullopt);
  const double seconds = batch.end->seconds_since(*batch.start);
  pacer_.poll();
  if (batch.paced_pixels > 0) resolution_.measure(double(batch.paced_pixels), seconds);
  if (batch.has_pick) picked_ = builder_.pipeline()->inspector().picked();
  if (batch.image) show(batch);
  if (batch.has_traced) {
    stats_.seconds = done_.since_restart.seconds();
    // PoCL compiles at a kernel's first launch.
    const double compiling =
        device_->info().is_gpu ? 0 : device_->compile_seconds() - batch.earlier_compile_seconds;
    stats_.device_seconds += compiling < seconds ? seconds - compiling : seconds;
  }
  if (pipeline()->custom()) stats_.passes = pipeline()->custom()->pass_times();
  stats_.samples = pipeline()->renderer().samples();
  stats_.size = size_;
  if (request_.is_profiled)
    profile(seconds);
  else
    done_.profiled_rays.reset();
  if (reload_time_ && !done_.is_new) {
    const std::chrono::duration<double> delay = FileWatch::Time::clock::now() - *reload_time_;
    const std::string name = log::printable(reloaded_file_.filename().string());
    display_.notify(log::Level::info, fmt::format("Reloaded {} in {:.2f} s", name, delay.count()));
    stats_.reload_seconds = delay.count();
    reload_time_.reset();
  }
}

void InteractiveRender::show(Batch& batch) {
  shown_ = *std::exchange(batch.image, std::nullopt);
  if (!shows_selection()) shown_.selection.reset();
  display_.show(shown_);
  has_new_image_ = true;
}

void InteractiveRender::profile(double seconds) {
  constexpr double smoothing = 0.2;
  stats_.render = pipeline()->renderer().stats();
  const uint64_t earlier_rays =
      std::exchange(done_.profiled_rays, stats_.render.rays).value_or(stats_.render.rays);
  if (stats_.render.rays > earlier_rays)
    stats_.rays_per_second =
        glm::mix(stats_.rays_per_second, double(stats_.render.rays - earlier_rays) / seconds,
                 stats_.rays_per_second > 0 ? smoothing : 1);
  std::map<std::string, double> stages;
  if (pipeline()->tracer()) stages = pipeline()->tracer()->stage_clock().take();
  for (auto& [stage, smoothed] : stats_.stage_seconds) smoothed *= 1 - smoothing;
  for (const auto& [stage, taken] : stages) stats_.stage_seconds[stage] += smoothing * taken;
  std::erase_if(stats_.stage_seconds, [](const auto& stage) { return stage.second < 1e-7; });
}

ViewStats InteractiveRender::final_stats() {
  if (!pipeline() || has_faulted_ || size_.x == 0 || (waiting_.is_pending() && !waiting_.is_done(2)))
    return stats_;
  if (batch_ && await_batch()) close_batch();
  stats_.render = pipeline()->renderer().stats();
  return stats_;
}

}  // namespace raykiln
