// What goes into one of LivePicture's batches.
#include "viewer/live/live_picture.h"

namespace raykiln::viewer {
namespace {

constexpr double busy_gpu_slice_seconds = 0.014, calm_gpu_slice_seconds = 0.033, cpu_slice_seconds = 0.04;
/// Each slice takes a frame of the window, so a picture that moves by itself is split only when it is slow
/// anyway.
constexpr double live_slice_seconds = 0.1;
/// One ray and its surface cost about a quarter of a path.
constexpr uint64_t first_hits_a_path = 4;
/// One of the denoiser's steps costs a pixel about an eighth of a path.
constexpr uint64_t denoiser_steps_a_path = 8;
/// The denoiser has given way to the film by this many samples, or by the last.
constexpr int samples_to_trust = 512;
/// A picture that has to be copied to the window is not worth showing more often, once it is only converging.
constexpr double copy_interval_seconds = 0.1;

}  // namespace

bool LivePicture::wants_work() const {
  const bool is_resting = request_.is_resting && progress_.presented_samples > 0;
  return !request_.only_picks && (progress_.has_new_marks || !(is_finished_ || is_resting));
}

ViewMode LivePicture::mode() const {
  const bool is_possible =
      request_.mode == ViewMode::noise ? kit()->tracer != nullptr : kit()->inspector.has_value();
  return is_possible ? request_.mode : ViewMode::picture;
}

bool LivePicture::is_denoising() const {
  return request_.denoises && kit()->tracer && mode() == ViewMode::picture &&
         kit()->renderer->samples() < samples_to_trust;
}

bool LivePicture::is_marking() const {
  // The marks are counted in the latest scene, which the renderer may not have yet.
  const size_t count = marks_.of_materials ? scene_.materials.size() : scene_.objects.size();
  return kit()->inspector && count > 0 && marks_.flags.size() == count;
}

int LivePicture::goal() const { return level_ > 0 ? 1 : is_live() ? INT32_MAX : scene_.render.spp; }

void LivePicture::queue_batch() {
  pacer_.set_slice_seconds(is_live()                 ? live_slice_seconds
                           : !device_->info().is_gpu ? cpu_slice_seconds
                           : request_.is_in_use      ? busy_gpu_slice_seconds
                                                     : calm_gpu_slice_seconds);
  Batch batch{device_->record()};
  if (const auto place = std::exchange(wanted_pick_, std::nullopt); place && kit()->inspector) {
    keeper_.kit()->inspector->pick(*place);
    batch.has_pick = true;
  }
  if (wants_work()) {
    queue_work(batch);
    is_changed_ = false;
  }
  batch.end = device_->record();

  // The driver draws a shared texture after the kernels that write it, so it can be shown at once.
  if (!canvases_[level_]->frame->is_shared())
    waiting_.start([end = batch.end] { end->wait(); });
  else if (batch.picture)
    show(batch);
  batch_ = std::move(batch);
}

void LivePicture::queue_work(Batch& batch) {
  Canvas& canvas = *canvases_[level_];
  if (is_marking()) {
    if (!canvas.marks)
      canvas.marks = std::make_unique<display::SharedTexture>(*device_, canvas.frame->shape());
    if (!sweep(Inspector::Quantity::marks, progress_.marked_rows, *canvas.marks)) return;
  }
  // An outline does not wait for the next sample, which may take a CPU seconds.
  if (std::exchange(progress_.has_new_marks, false) && !progress_.is_new) {
    batch.picture = shown_;
    batch.picture->is_first = false;
    return;
  }
  ShownPicture picture{.canvas = canvases_[level_], .size = size_, .mode = mode(), .revision = revision_};
  if (picture.mode == ViewMode::picture || picture.mode == ViewMode::noise) {
    const auto frame = canvas.frame->acquire();
    batch.has_traced = true;
    const bool is_presentable = progress_.denoiser_steps > 0 || trace(*frame);
    // A user's kernel may fault. That must be known before GL is told to wait for it, or GL would wait
    // forever.
    if (kit()->custom && canvas.frame->is_shared()) device_->finish();
    if (!is_presentable) return;
    const bool is_final = level_ == 0 && !is_changed_ && kit()->renderer->samples() >= goal();
    picture.is_denoised = is_denoising() && !is_final;
    if (!present(*frame, picture.is_denoised)) return;
    is_finished_ = level_ > 0 || (progress_.presented_samples >= goal() && !picture.is_denoised);
  } else {
    const auto quantity = Inspector::Quantity(int(picture.mode) - int(ViewMode::albedo));
    if (!sweep(quantity, progress_.inspected_rows, *canvas.frame)) return;
    is_finished_ = true;
  }
  picture.is_first = is_changed_;
  if (is_changed_) batch.paced_pixels = pixels();
  progress_.is_new = false;
  batch.picture = std::move(picture);
}

bool LivePicture::sweep(Inspector::Quantity quantity, int& rows, display::SharedTexture& texture) {
  if (rows == size_.y) return true;
  const uint64_t affordable = is_changed_ ? size_.y : pacer_.slice_paths() * first_hits_a_path / size_.x + 1;
  const int end = int(std::min<uint64_t>(rows + affordable, size_.y));
  keeper_.kit()->inspector->draw(quantity, rows, end, *texture.acquire());
  rows = end;
  return rows == size_.y;
}

bool LivePicture::trace(compute::Texture& frame) {
  RenderKit& kit = *keeper_.kit();
  Renderer& renderer = *kit.renderer;
  Slice slice{.paths = pixels(), .sample_limit = goal(), .live = request_.live};
  slice.live.mouse *= vec4(vec2(size_) / vec2(request_.size), 1, 1);

  const auto is_whole = [&] { return progress_.paths > 0 && progress_.paths % pixels() == 0; };
  const auto has_guides = [&] { return !is_denoising() || kit.guides->match(progress_.paths); };
  // What has only to be shown another way needs no more samples first.
  const bool is_presentable = is_whole() && progress_.presented_samples == 0;
  if (has_guides() && !is_presentable) {
    // A picture that moves by itself is wanted once a frame.
    if (is_live()) slice.sample_limit = renderer.samples() + 1;
    progress_.paths += is_changed_ ? renderer.advance(slice, frame) : pacer_.advance(renderer, slice, frame);
  }
  if (!has_guides()) {
    kit.tracer->stage_clock().begin("guides");
    kit.guides->follow(progress_.paths, is_changed_ ? pixels() : pacer_.slice_paths() * first_hits_a_path);
    kit.tracer->stage_clock().begin(nullptr);
  }
  if (!is_whole() || !has_guides()) return false;
  return progress_.presented_samples == 0 || renderer.samples() >= goal() || is_live() ||
         canvases_[level_]->frame->is_shared() ||
         progress_.since_presenting.seconds() > copy_interval_seconds;
}

bool LivePicture::present(compute::Texture& frame, bool denoises) {
  RenderKit& kit = *keeper_.kit();
  if (denoises) {
    if (!denoise(frame)) return false;
  } else if (mode() == ViewMode::noise) {
    kit.denoiser->present_noise(kit.tracer->film(), frame);
  } else {
    kit.renderer->present(frame);
  }
  progress_.presented_samples = kit.renderer->samples();
  progress_.since_presenting.restart();
  return true;
}

bool LivePicture::denoise(compute::Texture& frame) {
  RenderKit& kit = *keeper_.kit();
  const int samples = kit.renderer->samples(), steps = kit.denoiser->steps();
  const float share = float(samples) / float(std::min(scene_.render.spp, samples_to_trust));
  const float trust = is_changed_ || level_ > 0 ? 0 : share * share;
  const uint64_t affordable =
      is_changed_ ? steps : pacer_.slice_paths() * denoiser_steps_a_path / pixels() + 1;
  int& step = progress_.denoiser_steps;
  kit.tracer->stage_clock().begin("denoiser");
  for (const uint64_t end = std::min<uint64_t>(step + affordable, steps); uint64_t(step) < end; ++step)
    kit.denoiser->present_step(step, kit.tracer->film(), {kit.guides->sums(), kit.guides->samples()}, samples,
                               trust, frame);
  kit.tracer->stage_clock().begin(nullptr);
  step %= steps;
  return step == 0;
}

}  // namespace raykiln::viewer
