#include "session/pipeline.h"

namespace raykiln {

RenderPipeline::RenderPipeline(compute::Device& device, const Scene& scene, const CustomOptions& options)
    : device_(device) {
  if (scene.kernel.is_path_tracer()) {
    auto tracer = std::make_unique<PathTracer>(device, scene, options.geometry_cache);
    tracer_ = tracer.get();
    renderer_ = std::move(tracer);
  } else {
    auto custom = make_custom_renderer(device, scene, options);
    custom_ = custom.get();
    renderer_ = std::move(custom);
  }
}

bool RenderPipeline::restart(const Scene& scene, const SampleRange& range) {
  const auto switches = [this] { return device_scene() ? device_scene()->defines() : Defines(); };
  const Defines before = switches();
  renderer_->restart(scene, range);
  if (switches() == before) return false;
  guides_.reset();
  inspector_.reset();
  aov_tracer_.reset();
  cast_kernel_.reset();
  coverage_kernel_.reset();
  return true;
}

DeviceScene* RenderPipeline::device_scene() const {
  return tracer_ ? &tracer_->device_scene() : custom_->device_scene();
}

DeviceScene& RenderPipeline::required_scene() const {
  if (!device_scene()) throw Error("layers, rays and denoising need a kernel that includes <raykiln.h>");
  return *device_scene();
}

Denoiser& RenderPipeline::denoiser() { return denoiser_ ? *denoiser_ : denoiser_.emplace(device_); }

Guides& RenderPipeline::guides() { return guides_ ? *guides_ : guides_.emplace(device_, required_scene()); }

void RenderPipeline::restart_guides(const SampleRange& range) {
  guides().restart(range, tracer_ ? tracer_->blurred_scene() : std::nullopt);
}

Inspector& RenderPipeline::inspector() {
  return inspector_ ? *inspector_ : inspector_.emplace(device_, required_scene());
}

compute::Kernel& RenderPipeline::bound_kernel(std::unique_ptr<compute::Kernel>& kernel, const char* resource,
                                              const char* name) {
  const DeviceScene& scene = required_scene();
  if (!kernel) kernel = scene_kernel(scene, resource, name);
  scene.bind(*kernel);
  return *kernel;
}

}  // namespace raykiln
