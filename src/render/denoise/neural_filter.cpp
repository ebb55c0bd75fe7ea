#include "render/denoise/neural_filter.h"

#include "render/denoise/pixel_buffers.h"

namespace raykiln {
namespace {

/// With fewer, a region that rare bright paths have missed by chance would be corrected into a dark patch.
/// The guides have as many samples as the film until then.
constexpr int min_samples_to_correct = 32;

ivec2 blocks_in(ivec2 size) { return (size + RK_SCALE_BLOCK - 1) / RK_SCALE_BLOCK; }

}  // namespace

NeuralFilter::NeuralFilter(compute::Device& device, Convolution convolution)
    : device_(device), network_(device, convolution) {
  const auto features = device.build({.resource = "entry/features.cl", .fast_math = true});
  measure_blocks_ = features->kernel("measure_blocks");
  prepare_ = features->kernel("prepare");
  const auto pyramid = device.build({.resource = "entry/pyramid.cl", .fast_math = true});
  reduce_ = pyramid->kernel("reduce");
  filter_level_ = pyramid->kernel("filter_level");
  finish_color_ = pyramid->kernel("finish_color");
  finish_alpha_ = pyramid->kernel("finish_alpha");
  const auto correction = device.build({.resource = "entry/correct.cl", .fast_math = true});
  measure_residuals_ = correction->kernel("measure_residuals");
  correct_ = correction->kernel("correct");
  measure_alpha_ = correction->kernel("measure_alpha");
  correct_alpha_ = correction->kernel("correct_alpha");
}

void NeuralFilter::plan(const NoisyPicture& picture, WorkList& work) {
  network_.resize(picture.size);
  for (BufferPointer* buffer : {&blocks_, &residuals_})
    grow_buffer(device_, *buffer, area(blocks_in(picture.size)) * sizeof(vec4));
  grow_buffer(device_, colors_, area(picture.size) * sizeof(vec4));
  for (int level = 0; level < UNet::levels; ++level) {
    grow_buffer(device_, ratios_[level], area(size_of(level)) * sizeof(RkRatio));
    if (level > 0) grow_buffer(device_, filtered_[level], area(size_of(level)) * sizeof(RkRatio));
  }
  const double cost = stage_cost * double(area(picture.size));
  for (const bool of_alpha : {false, true}) {
    if (of_alpha && !picture.alpha_film) break;
    work.add(cost, [this, picture, of_alpha] { prepare(picture, of_alpha); });
    network_.plan(work);
    work.add(cost, [this] { filter_coarse_levels(); });
    work.add(cost, [this, picture, of_alpha] { finish(picture, of_alpha); });
    if (picture.guide_samples >= min_samples_to_correct)
      work.add(cost, [this, picture, of_alpha] { correct(picture, of_alpha); });
  }
}

void NeuralFilter::bind_picture(compute::Kernel& kernel, const NoisyPicture& picture, bool of_alpha) {
  kernel.set("size", picture.size);
  kernel.set("film", of_alpha ? *picture.alpha_film : *picture.film);
  kernel.set("guides", *picture.guides);
  kernel.set("guide_samples", float(picture.guide_samples));
  kernel.set("of_alpha", int(of_alpha));
}

void NeuralFilter::prepare(const NoisyPicture& picture, bool of_alpha) {
  for (compute::Kernel* kernel : {measure_blocks_.get(), prepare_.get()}) {
    bind_picture(*kernel, picture, of_alpha);
    kernel->set("blocks", *blocks_);
  }
  prepare_->set("has_variance", float(picture.has_variance && !of_alpha));
  prepare_->set("planes", network_.planes(0));
  prepare_->set("features", network_.features());
  prepare_->set("ratios", *ratios_[0]);
  device_.launch(*measure_blocks_, thread_per_pixel(blocks_in(picture.size)));
  device_.launch(*prepare_, thread_per_pixel(size_of(0)));
}

void NeuralFilter::bind_level(compute::Kernel& kernel, int level) {
  kernel.set("planes", network_.planes(level));
  kernel.set("heads", network_.head(level));
  kernel.set("ratios", *ratios_[level]);
}

void NeuralFilter::filter_coarse_levels() {
  constexpr int coarsest = UNet::levels - 1;
  for (int level = 0; level < coarsest; ++level) {
    bind_level(*reduce_, level);
    reduce_->set("is_finest", int(level == 0));
    reduce_->set("coarse", *ratios_[level + 1]);
    device_.launch(*reduce_, thread_per_pixel(size_of(level + 1)));
  }
  for (int level = coarsest; level > 0; --level) {
    bind_level(*filter_level_, level);
    filter_level_->set("has_parents", int(level < coarsest));
    filter_level_->set("parents", *filtered_[std::min(level + 1, coarsest)]);
    filter_level_->set("target", *filtered_[level]);
    device_.launch(*filter_level_, thread_per_pixel(size_of(level)));
  }
}

void NeuralFilter::finish(const NoisyPicture& picture, bool of_alpha) {
  compute::Kernel& kernel = of_alpha ? *finish_alpha_ : *finish_color_;
  bind_level(kernel, 0);
  kernel.set("parents", *filtered_[1]);
  kernel.set("size", picture.size);
  kernel.set("film", of_alpha ? *picture.alpha_film : *picture.film);
  if (of_alpha) kernel.set("guides", *picture.guides);
  kernel.set("colors", *colors_);
  device_.launch(kernel, thread_per_pixel(picture.size));
}

void NeuralFilter::correct(const NoisyPicture& picture, bool of_alpha) {
  compute::Kernel& measure = of_alpha ? *measure_alpha_ : *measure_residuals_;
  compute::Kernel& apply = of_alpha ? *correct_alpha_ : *correct_;
  for (compute::Kernel* kernel : {&measure, &apply}) {
    bind_picture(*kernel, picture, of_alpha);
    kernel->set("colors", *colors_);
    kernel->set("residuals", *residuals_);
    if (!of_alpha) kernel->set("colors_and_noise", *blocks_);
  }
  if (!of_alpha) measure.set("has_variance", float(picture.has_variance));
  device_.launch(measure, thread_per_pixel(blocks_in(picture.size)));
  device_.launch(apply, thread_per_pixel(picture.size));
}

}  // namespace raykiln
