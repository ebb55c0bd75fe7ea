#include "render/denoise/denoiser.h"

#include <algorithm>

#include "render/denoise/pixel_buffers.h"
#include "render/upload/packed_camera.h"

namespace raykiln {
namespace {

constexpr float max_earlier_samples = 24;
/// Light that was seen at another resolution is only a hint, and only to the quick filter.
constexpr float max_resized_samples = 1;
/// Resampled light is alike from pixel to pixel, so its noise averages out as if it were this much stronger.
constexpr float resampled_noise = 4;
/// With this many samples of its own, a view has forgotten the earlier ones.
constexpr float samples_to_forget = 48;
/// Half of a frame at 30 a second.
constexpr double max_moving_seconds = 1.0 / 60;

bool have_same_size(const RkCamera& a, const RkCamera& b) {
  return a.width == b.width && a.height == b.height;
}

}  // namespace

Denoiser::Denoiser(compute::Device& device, std::optional<size_t> tile_pixels)
    : device_(device),
      neural_(device, tile_pixels.value_or(device.info().memory_bytes / 2 / NeuralFilter::bytes_per_pixel)),
      quick_(device) {
  const auto program = device.build({.resource = "entry/history.cl", .fast_math = true});
  gather_ = program->kernel("gather");
  rebuild_film_ = program->kernel("rebuild_film");
  antialias_ = program->kernel("antialias");
}

void Denoiser::begin_view(const Camera& camera, ivec2 size, History history, bool has_alpha) {
  has_alpha_ = has_alpha;
  work_ = {};
  if (now_.is_filled) std::swap(now_, earlier_);
  now_.camera = pack_camera(camera, size, camera.position);
  now_.position = camera.position;
  now_.is_filled = false;
  if (history == History::discard) earlier_.is_filled = false;
}

void Denoiser::start(const compute::Buffer& film, const Guides& guides, int samples, Filter filter) {
  work_ = {};
  filter_ = filter;
  samples_ = samples;
  reserve();
  NoisyPicture picture{{now_.camera.width, now_.camera.height},
                       &film,
                       &guides.sums(),
                       guides.samples(),
                       true,
                       has_alpha_ ? &film : nullptr};
  const bool is_resized = !have_same_size(now_.camera, earlier_.camera);
  const float most = filter == Filter::neural && (is_resized || earlier_.is_interpolated) ? 0
                     : is_resized ? max_resized_samples
                                  : max_earlier_samples;
  const float remembered = earlier_.is_filled ? std::max(1 - float(samples) / samples_to_forget, 0.f) : 0;
  const size_t pixels = area(picture.size);
  const double cost = NeuralFilter::stage_cost * double(pixels);
  work_.add(cost, [this, picture, kept = most * remembered] { gather(picture, kept); });
  if (filter == Filter::quick)
    return quick_.plan(picture, now_, 1 + (resampled_noise - 1) * remembered / float(samples), work_);
  if (most * remembered > 0) {
    grow_buffer(device_, rebuilt_film_, pixels * sizeof(RkFilmPixel));
    work_.add(cost, [this, picture] { rebuild_film(picture); });
    picture.film = rebuilt_film_.get();
  }
  neural_.plan(picture, work_);
}

bool Denoiser::advance(double budget, compute::Texture& frame) {
  const bool is_timed = filter_ == Filter::neural && !timing_.end;
  if (is_timed) timing_.start = device_.record();
  const double cost = work_.run(budget);
  if (is_timed) timing_ = {std::move(timing_.start), device_.record(), cost};
  if (work_.is_done()) antialias(frame);
  return work_.is_done();
}

bool Denoiser::keeps_up(ivec2 size) {
  if (timing_.end && timing_.end->done()) {
    // The first launches may have waited for a compiler.
    best_rate_ =
        std::max(best_rate_, timing_.cost / std::max(timing_.end->seconds_since(*timing_.start), 1e-5));
    timing_ = {};
  }
  const double cost = UNet::multiplications_per_pixel * size.x * size.y * (has_alpha_ ? 2 : 1);
  return !neural_.needs_tiles(size) &&
         (device_.info().has_tensor_cores || cost < max_moving_seconds * best_rate_);
}

void Denoiser::reserve() {
  const size_t pixels = size_t(now_.camera.width) * now_.camera.height;
  for (auto* buffer : {&now_.shapes, &now_.lights, &now_.colors})
    grow_buffer(device_, *buffer, pixels * sizeof(vec4));
  grow_buffer(device_, now_.counts, pixels * sizeof(float));
  grow_buffer(device_, now_.offsets, pixels * sizeof(vec2));
  for (auto* buffer :
       {&earlier_.shapes, &earlier_.lights, &earlier_.colors, &earlier_.counts, &earlier_.offsets})
    grow_buffer(device_, *buffer, 0);
}

void Denoiser::launch(compute::Kernel& kernel) {
  kernel.set("view", now_.camera);
  if (kernel.has_parameter("earlier_view")) {
    kernel.set("earlier_view", earlier_.is_filled ? earlier_.camera : now_.camera);
    kernel.set("shift", vec4(now_.position - earlier_.position, 0));
  }
  device_.launch(kernel, thread_per_pixel({now_.camera.width, now_.camera.height}));
}

void Denoiser::gather(const NoisyPicture& picture, float earlier_samples) {
  gather_->set("film", *picture.film);
  gather_->set("guides", *picture.guides);
  gather_->set("guide_samples", float(picture.guide_samples));
  gather_->set("shapes", *now_.shapes);
  gather_->set("lights", *now_.lights);
  gather_->set("counts", *now_.counts);
  now_.is_interpolated = filter_ == Filter::quick && earlier_samples > 0;
  gather_->set("interpolates", int(filter_ == Filter::quick));
  gather_->set("offsets", *now_.offsets);
  gather_->set("earlier_offsets", *earlier_.offsets);
  gather_->set("max_earlier_samples", earlier_samples);
  gather_->set("earlier_shapes", *earlier_.shapes);
  gather_->set("earlier_lights", *earlier_.lights);
  gather_->set("earlier_counts", *earlier_.counts);
  launch(*gather_);
}

void Denoiser::rebuild_film(const NoisyPicture& picture) {
  rebuild_film_->set("film", *picture.film);
  rebuild_film_->set("guides", *picture.guides);
  rebuild_film_->set("guide_samples", float(picture.guide_samples));
  rebuild_film_->set("lights", *now_.lights);
  rebuild_film_->set("counts", *now_.counts);
  rebuild_film_->set("target", *rebuilt_film_);
  launch(*rebuild_film_);
}

void Denoiser::antialias(compute::Texture& frame) {
  const bool has_earlier = earlier_.is_filled && have_same_size(now_.camera, earlier_.camera);
  antialias_->set("shapes", *now_.shapes);
  antialias_->set("source", filter_ == Filter::quick ? quick_.colors() : neural_.colors());
  antialias_->set("colors", *now_.colors);
  antialias_->set("earlier_share", has_earlier ? std::max(0.75f - 0.1f * float(samples_), 0.f) : 0.f);
  antialias_->set("earlier_colors", *earlier_.colors);
  antialias_->set("frame", frame);
  launch(*antialias_);
  now_.is_filled = true;
}

}  // namespace raykiln
