// What goes into one of InteractiveRender's batches.
#include "session/interactive/interactive_render.h"

namespace raykiln {
namespace {

constexpr double busy_gpu_slice_seconds = 0.014, calm_gpu_slice_seconds = 0.033, cpu_slice_seconds = 0.04;
/// Each slice takes a frame of the window, so an image that moves by itself is split only when it is slow
/// anyway.
constexpr double live_slice_seconds = 0.1;
/// One ray and its surface cost about a quarter of a path.
constexpr uint64_t first_hits_per_path = 4;
/// The denoiser's multiplications that cost about as much as a path.
constexpr double multiplications_per_path = 6e4;
/// The network runs again once the film has grown by these factors, where it is fast and where it is not.
constexpr double fast_denoising_growth = 1.1, slow_denoising_growth = 2;
/// An image that has to be copied to the window is not worth showing more often, once it is only converging.
constexpr double copy_interval_seconds = 0.1;

}  // namespace

bool InteractiveRender::wants_work() const {
  const bool is_resting = request_.is_resting && done_.presented_samples > 0;
  return !request_.only_picks && (done_.has_new_selection || !(is_finished_ || is_resting));
}

ViewMode InteractiveRender::mode() const {
  const bool is_possible = request_.mode == ViewMode::noise ? pipeline()->tracer() != nullptr
                                                            : pipeline()->device_scene() != nullptr;
  return is_possible ? request_.mode : ViewMode::color;
}

bool InteractiveRender::is_denoising() const {
  return request_.denoises && pipeline()->tracer() && mode() == ViewMode::color;
}

bool InteractiveRender::shows_selection() const {
  // The marks are counted in the latest scene, which the renderer may not have yet.
  const size_t count = mask_.of_materials ? scene_.materials.size() : scene_.objects.size();
  return pipeline()->device_scene() && follows_camera() && count > 0 && mask_.flags.size() == count;
}

int InteractiveRender::goal() const { return level_ > 0 ? 1 : is_live() ? INT32_MAX : scene_.render.spp; }

void InteractiveRender::queue_batch() {
  pacer_.set_slice_seconds(is_live()                 ? live_slice_seconds
                           : !device_->info().is_gpu ? cpu_slice_seconds
                           : request_.is_in_use      ? busy_gpu_slice_seconds
                                                     : calm_gpu_slice_seconds);
  Batch batch{.start = device_->record(), .earlier_compile_seconds = device_->compile_seconds()};
  if (const auto place = std::exchange(wanted_pick_, std::nullopt); place && pipeline()->device_scene()) {
    builder_.pipeline()->inspector().pick(*place);
    batch.has_pick = true;
  }
  if (wants_work()) {
    queue_work(batch);
    is_changed_ = false;
  }
  batch.end = device_->record();

  // The driver draws a shared texture after the kernels that write it, so it can be shown at once.
  if (!targets_[level_].color->is_shared())
    waiting_.start([end = batch.end] { end->wait(); });
  else if (batch.image)
    show(batch);
  batch_ = std::move(batch);
}

void InteractiveRender::queue_work(Batch& batch) {
  Targets& targets = targets_[level_];
  if (shows_selection()) {
    if (!targets.selection) targets.selection = display_.create_texture(*device_, size_);
    if (!sweep(Inspector::Quantity::mask, done_.selection_rows, *targets.selection)) return;
  }
  // An outline does not wait for the next sample, which may take a CPU seconds.
  if (std::exchange(done_.has_new_selection, false) && !done_.is_new) {
    batch.image = shown_;
    batch.image->is_first = false;
    batch.image->selection = targets.selection;
    return;
  }
  DisplayImage image{targets.color, targets.selection, size_, mode(), revision_};
  if (image.mode == ViewMode::color || image.mode == ViewMode::noise) {
    const auto frame = targets.color->acquire();
    batch.has_traced = true;
    const bool is_presentable = done_.denoiser_is_at_work || trace(*frame);
    // A user's kernel may fault. That must be known before GL is told to wait for it, or GL would wait
    // forever.
    if (pipeline()->custom() && targets.color->is_shared()) device_->finish();
    if (!is_presentable) return;
    image.is_denoised = is_denoising();
    if (!present(*frame, image.is_denoised)) return;
    is_finished_ = level_ > 0 || (done_.presented_samples >= goal() && !done_.awaits_network);
  } else {
    const auto quantity = Inspector::Quantity(int(image.mode) - int(ViewMode::albedo));
    if (!sweep(quantity, done_.inspected_rows, *targets.color)) return;
    is_finished_ = true;
  }
  show_memory(image);
  image.samples = pipeline()->renderer().samples();
  image.restarts = stats_.restarts;
  image.is_first = is_changed_;
  if (is_changed_) batch.paced_pixels = pixels();
  done_.is_new = false;
  batch.image = std::move(image);
}

void InteractiveRender::show_memory(DisplayImage& image) {
  if (!request_.memory || !pipeline()->custom() || image.mode != ViewMode::color) return;
  const DeviceMemory* memory = find_memory(pipeline()->custom()->memory(), request_.memory->key);
  if (!memory) return;
  std::shared_ptr<DisplayTexture>& target = targets_[level_].memory;
  if (!target) target = display_.create_texture(*device_, size_);
  builder_.pipeline()->memory_view().draw(*memory, *request_.memory, *target->acquire());
  image.color = target;
  image.mode = ViewMode::memory;
}

bool InteractiveRender::sweep(Inspector::Quantity quantity, int& rows, DisplayTexture& texture) {
  if (rows == size_.y) return true;
  const uint64_t affordable =
      is_changed_ ? size_.y : pacer_.slice_paths() * first_hits_per_path / size_.x + 1;
  const int end = int(std::min<uint64_t>(rows + affordable, size_.y));
  builder_.pipeline()->inspector().draw(quantity, rows, end, *texture.acquire());
  rows = end;
  return rows == size_.y;
}

bool InteractiveRender::trace(compute::Texture& frame) {
  RenderPipeline& pipeline = *builder_.pipeline();
  Renderer& renderer = pipeline.renderer();
  Slice slice{.paths = pixels(), .sample_limit = goal(), .live = request_.live};
  slice.live.mouse *= vec4(vec2(size_) / vec2(request_.size), 1, 1);

  const auto is_whole = [&] { return done_.paths > 0 && done_.paths % pixels() == 0; };
  const auto has_guides = [&] { return !is_denoising() || pipeline.guides().match(done_.paths); };
  // What has only to be shown another way needs no more samples first.
  const bool is_presentable = is_whole() && done_.presented_samples == 0;
  if (has_guides() && !is_presentable) {
    // An image that moves by itself is wanted once a frame.
    if (is_live()) slice.sample_limit = renderer.samples() + 1;
    done_.paths += is_changed_ ? renderer.advance(slice, frame) : pacer_.advance(renderer, slice, frame);
  }
  if (!has_guides()) {
    pipeline.tracer()->stage_clock().begin("guides");
    pipeline.guides().follow(done_.paths,
                             is_changed_ ? pixels() : pacer_.slice_paths() * first_hits_per_path);
    pipeline.tracer()->stage_clock().begin(nullptr);
  }
  if (!is_whole() || !has_guides()) return false;
  if (done_.presented_samples == 0 || renderer.samples() >= goal() || is_live()) return true;
  if (is_denoising() && !done_.awaits_network) {
    const double growth = pipeline.denoiser().keeps_up(size_) ? fast_denoising_growth : slow_denoising_growth;
    if (renderer.samples() < growth * done_.presented_samples) return false;
  }
  return targets_[level_].color->is_shared() || done_.since_presenting.seconds() > copy_interval_seconds;
}

bool InteractiveRender::present(compute::Texture& frame, bool denoises) {
  RenderPipeline& pipeline = *builder_.pipeline();
  if (denoises) {
    if (!denoise(frame)) return false;
  } else if (mode() == ViewMode::noise) {
    pipeline.tracer()->present_noise(frame);
  } else {
    pipeline.renderer().present(frame);
  }
  done_.presented_samples = pipeline.renderer().samples();
  done_.since_presenting.restart();
  return true;
}

bool InteractiveRender::denoise(compute::Texture& frame) {
  RenderPipeline& pipeline = *builder_.pipeline();
  Denoiser& denoiser = pipeline.denoiser();
  const bool keeps_up = denoiser.keeps_up(size_);
  if (!done_.denoiser_is_at_work) {
    done_.awaits_network = !keeps_up && (is_changed_ || level_ > 0);
    denoiser.start(pipeline.tracer()->film(), pipeline.guides(), pipeline.renderer().samples(),
                   done_.awaits_network ? Denoiser::Filter::quick : Denoiser::Filter::neural);
  }
  const double budget =
      is_changed_ || keeps_up ? INFINITY : double(pacer_.slice_paths()) * multiplications_per_path;
  pipeline.tracer()->stage_clock().begin("denoiser");
  done_.denoiser_is_at_work = !denoiser.advance(budget, frame);
  pipeline.tracer()->stage_clock().begin(nullptr);
  return !done_.denoiser_is_at_work;
}

}  // namespace raykiln
