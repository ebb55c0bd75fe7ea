#include "render/denoise/quick_filter.h"

#include <algorithm>
#include <bit>

#include "render/denoise/pixel_buffers.h"

namespace raykiln {

QuickFilter::QuickFilter(compute::Device& device) : device_(device) {
  const auto program = device.build({.resource = "entry/quick_filter.cl", .fast_math = true});
  estimate_noise_ = program->kernel("estimate_noise");
  smooth_ = program->kernel("smooth");
  modulate_ = program->kernel("modulate");
  estimate_alpha_ = program->kernel("estimate_alpha");
  replace_alpha_ = program->kernel("replace_alpha");
}

void QuickFilter::add(WorkList& work, const ViewLight& view, compute::Kernel& kernel,
                      std::function<void(compute::Kernel&)> bind) {
  work.add(NeuralFilter::stage_cost * view.camera.width * view.camera.height,
           [this, &view, &kernel, bind = std::move(bind)] {
             kernel.set("view", view.camera);
             bind(kernel);
             device_.launch(kernel, thread_per_pixel({view.camera.width, view.camera.height}));
           });
}

void QuickFilter::plan(const NoisyPicture& picture, const ViewLight& view, float noise_scale,
                       WorkList& work) {
  for (auto* buffer : {&stages_[0], &stages_[1], &colors_})
    grow_buffer(device_, *buffer, area(picture.size) * sizeof(vec4));
  add(work, view, *estimate_noise_, [this, &view, noise_scale](compute::Kernel& kernel) {
    kernel.set("shapes", *view.shapes);
    kernel.set("lights", *view.lights);
    kernel.set("counts", *view.counts);
    kernel.set("scale", noise_scale);
    kernel.set("target", *stages_[0]);
  });
  plan_smoothing(view, work);
  add(work, view, *modulate_, [this, picture](compute::Kernel& kernel) {
    kernel.set("film", *picture.film);
    kernel.set("guides", *picture.guides);
    kernel.set("guide_samples", float(picture.guide_samples));
    kernel.set("source", *stages_[0]);
    kernel.set("target", *colors_);
  });
  if (!picture.alpha_film) return;
  add(work, view, *estimate_alpha_, [this, picture](compute::Kernel& kernel) {
    kernel.set("film", *picture.alpha_film);
    kernel.set("target", *stages_[0]);
  });
  plan_smoothing(view, work);
  add(work, view, *replace_alpha_, [this](compute::Kernel& kernel) {
    kernel.set("source", *stages_[0]);
    kernel.set("target", *colors_);
  });
}

void QuickFilter::plan_smoothing(const ViewLight& view, WorkList& work) {
  // In a small image, the widest levels would reach across whole objects.
  const int levels = int(std::bit_width(unsigned(std::clamp(view.camera.height / 24, 4, 16))));
  for (int level = 0; level < levels; ++level)
    add(work, view, *smooth_, [this, &view, level](compute::Kernel& kernel) {
      kernel.set("shapes", *view.shapes);
      kernel.set("source", *stages_[0]);
      kernel.set("target", *stages_[1]);
      kernel.set("stride", 1 << level);
      std::swap(stages_[0], stages_[1]);
    });
}

}  // namespace raykiln
