#include "render/layers/image_finisher.h"

#include "render/denoise/pixel_buffers.h"

namespace raykiln {

ImageFinisher::ImageFinisher(compute::Device& device)
    : device_(device), has_color_(device.create_buffer(sizeof(uint32_t))) {
  const auto program = device.build({.resource = "entry/finish_image.cl"});
  find_color_ = program->kernel("find_color");
  finish_ = program->kernel("finish_image");
}

bool ImageFinisher::finish(const compute::Buffer& sums, ivec2 size, const FilmSettings& film,
                           const Guides* guides, const compute::Buffer& colors,
                           const compute::Buffer* coverage, const std::function<bool()>& is_stopped) {
  for (compute::Kernel* kernel : {find_color_.get(), finish_.get()}) {
    kernel->set("film", sums);
    kernel->set("size", size);
    kernel->set("has_color", *has_color_);
  }
  if (guides) {
    if (!filter_) filter_.emplace(device_, NeuralFilter::pixels_beside_renderer(device_.info()));
    WorkList work;
    filter_->plan({size, &sums, &guides->sums(), guides->samples(), true, film.has_alpha() ? &sums : nullptr},
                  work);
    if (!work.run_unless_stopped(device_, is_stopped)) return false;
    has_color_->clear();
    device_.launch(*find_color_, thread_per_pixel(size));
  }
  finish_->set("denoised", guides ? filter_->colors() : sums);
  finish_->set("is_denoised", int(guides != nullptr));
  finish_->set("has_backdrop", int(coverage != nullptr));
  finish_->set("behind", vec4(film.backdrop ? film.backdrop->color / film.gain() : vec3(0), 0));
  finish_->set("colors", colors);
  finish_->set("coverage", coverage ? *coverage : *has_color_);
  device_.launch(*finish_, thread_per_pixel(size));
  return true;
}

}  // namespace raykiln
