#include "render/denoise/denoiser.h"

#include <algorithm>
#include <bit>

#include "render/denoise/pixel_buffers.h"
#include "render/upload/packed_camera.h"

namespace raykiln {
namespace {

constexpr float max_earlier_samples = 24;
/// Light that was seen at another resolution is only a hint.
constexpr float max_resized_samples = 1;
/// Resampled light is alike from pixel to pixel, so its noise averages out as if it were this much stronger.
constexpr float resampled_noise = 4;
/// With this many samples of its own, a view has forgotten the earlier ones.
constexpr float samples_to_forget = 48;

bool have_same_size(const RkCamera& a, const RkCamera& b) {
  return a.width == b.width && a.height == b.height;
}

}  // namespace

Denoiser::Denoiser(compute::Device& device) : device_(device) {
  const auto program = device.build({.resource = "entry/denoise.cl", .fast_math = true});
  gather_ = program->kernel("gather");
  estimate_noise_ = program->kernel("estimate_noise");
  smooth_ = program->kernel("smooth");
  modulate_ = program->kernel("modulate");
  estimate_alpha_ = program->kernel("estimate_alpha");
  replace_alpha_ = program->kernel("replace_alpha");
  antialias_ = program->kernel("antialias");
  show_noise_ = program->kernel("show_noise");
}

void Denoiser::begin_view(const Camera& camera, ivec2 size, History history, bool has_alpha) {
  has_alpha_ = has_alpha;
  if (now_.is_filled) std::swap(now_, earlier_);
  now_.camera = pack_camera(camera, size, camera.position);
  now_.position = camera.position;
  now_.is_filled = false;
  if (history == History::discard) earlier_.is_filled = false;
}

void Denoiser::present(const compute::Buffer& film, GuideSums guides, int samples, float trust,
                       compute::Texture& frame) {
  for (int step = 0; step < steps(); ++step) present_step(step, film, guides, samples, trust, frame);
}

void Denoiser::present_step(int step, const compute::Buffer& film, GuideSums guides, int samples, float trust,
                            compute::Texture& frame) {
  // Light and then alpha each take a step to begin, and one for each level.
  const int level = step % (levels() + 1) - 1;
  if (step == levels() + 1) modulate(film, guides, trust);
  if (step == 0)
    gather(film, guides, samples);
  else if (step == steps() - 1)
    finish(samples, trust, frame);
  else if (level < 0)
    estimate_alpha(film);
  else
    smooth(1 << level);
}

int Denoiser::levels() const {
  // In a small image, the widest levels would reach across whole objects.
  return int(std::bit_width(unsigned(std::clamp(now_.camera.height / 24, 4, 16))));
}

int Denoiser::steps() const { return (levels() + 1) * (has_alpha_ ? 2 : 1) + 1; }

void Denoiser::present_noise(const compute::Buffer& film, compute::Texture& frame) {
  const ivec2 size = frame.shape().size;
  show_noise_->set("frame", frame);
  show_noise_->set("film", film);
  show_noise_->set("width", size.x);
  show_noise_->set("height", size.y);
  device_.launch(*show_noise_, thread_per_pixel(size));
}

void Denoiser::reserve() {
  const size_t pixels = size_t(now_.camera.width) * now_.camera.height;
  for (BufferPointer* buffer : {&now_.shapes, &now_.lights, &now_.colors, &stages_[0], &stages_[1]})
    grow_buffer(device_, *buffer, pixels * sizeof(vec4));
  if (has_alpha_) grow_buffer(device_, modulated_, pixels * sizeof(vec4));
  grow_buffer(device_, now_.counts, pixels * sizeof(float));
  for (BufferPointer* buffer : {&earlier_.shapes, &earlier_.lights, &earlier_.colors, &earlier_.counts})
    grow_buffer(device_, *buffer, 0);
}

void Denoiser::launch(compute::Kernel& kernel) {
  kernel.set("view", now_.camera);
  device_.launch(kernel, thread_per_pixel({now_.camera.width, now_.camera.height}));
}

void Denoiser::gather(const compute::Buffer& film, GuideSums guides, int samples) {
  reserve();
  for (compute::Kernel* kernel : {gather_.get(), antialias_.get()}) {
    kernel->set("earlier_view", earlier_.is_filled ? earlier_.camera : now_.camera);
    kernel->set("shift", vec4(now_.position - earlier_.position, 0));
  }
  const float most = have_same_size(now_.camera, earlier_.camera) ? max_earlier_samples : max_resized_samples;
  const float remembered = earlier_.is_filled ? std::max(1 - float(samples) / samples_to_forget, 0.f) : 0;
  gather_->set("film", film);
  gather_->set("guides", guides.sums);
  gather_->set("guide_samples", float(guides.samples));
  gather_->set("max_earlier_samples", most * remembered);
  gather_->set("earlier_shapes", *earlier_.shapes);
  gather_->set("earlier_lights", *earlier_.lights);
  gather_->set("earlier_counts", *earlier_.counts);
  estimate_noise_->set("scale", 1 + (resampled_noise - 1) * remembered / float(samples));
  estimate_noise_->set("target", *stages_[0]);
  for (compute::Kernel* kernel : {gather_.get(), estimate_noise_.get()}) {
    kernel->set("shapes", *now_.shapes);
    kernel->set("lights", *now_.lights);
    kernel->set("counts", *now_.counts);
    launch(*kernel);
  }
}

void Denoiser::smooth(int stride) {
  smooth_->set("shapes", *now_.shapes);
  smooth_->set("source", *stages_[0]);
  smooth_->set("target", *stages_[1]);
  smooth_->set("stride", stride);
  launch(*smooth_);
  std::swap(stages_[0], stages_[1]);
}

void Denoiser::modulate(const compute::Buffer& film, GuideSums guides, float trust) {
  modulate_->set("film", film);
  modulate_->set("guides", guides.sums);
  modulate_->set("guide_samples", float(guides.samples));
  modulate_->set("source", *stages_[0]);
  modulate_->set("target", *stages_[1]);
  modulate_->set("trust", trust);
  launch(*modulate_);
}

void Denoiser::estimate_alpha(const compute::Buffer& film) {
  std::swap(modulated_, stages_[1]);
  estimate_alpha_->set("film", film);
  estimate_alpha_->set("target", *stages_[0]);
  launch(*estimate_alpha_);
}

void Denoiser::finish(int samples, float trust, compute::Texture& frame) {
  if (has_alpha_) {
    std::swap(modulated_, stages_[1]);
    replace_alpha_->set("source", *stages_[0]);
    replace_alpha_->set("target", *stages_[1]);
    replace_alpha_->set("trust", trust);
    launch(*replace_alpha_);
  }
  const bool has_earlier = earlier_.is_filled && have_same_size(now_.camera, earlier_.camera);
  antialias_->set("shapes", *now_.shapes);
  antialias_->set("source", *stages_[1]);
  antialias_->set("colors", *now_.colors);
  antialias_->set("earlier_share",
                  has_earlier ? std::max(0.75f - 0.1f * float(samples), 0.f) * (1 - trust) : 0.f);
  antialias_->set("earlier_colors", *earlier_.colors);
  antialias_->set("frame", frame);
  launch(*antialias_);
  now_.is_filled = true;
}

}  // namespace raykiln
