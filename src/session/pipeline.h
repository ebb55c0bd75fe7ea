#pragma once

#include "render/custom/custom_renderer.h"
#include "render/denoise/denoiser.h"
#include "render/denoise/inspector.h"
#include "render/layers/aov_tracer.h"
#include "render/layers/image_finisher.h"
#include "render/path/path_tracer.h"

namespace raykiln {

/// The renderer of a scene's kernel on one device, with the kernels that work beside it. Interactive and
/// final renders both use one.
class RenderPipeline {
 public:
  /// Builds the BVHs, uploads the scene and compiles the renderer. Call `restart` next.
  RenderPipeline(compute::Device& device, const Scene& scene, const CustomOptions& options);

  /// As Renderer::restart. Returns whether that changed the scene's switches.
  bool restart(const Scene& scene, const SampleRange& range);

  Renderer& renderer() const { return *renderer_; }
  // One of these two is the renderer, and the other is null.
  PathTracer* tracer() const { return tracer_; }
  CustomRenderer* custom() const { return custom_; }
  /// Null for a kernel without <raykiln.h>.
  DeviceScene* device_scene() const;

  // Each is compiled when it is first asked for, and different ones may be asked for at the same time. All
  // but the denoiser, the finisher and the memory view need a device scene, and are made anew after its
  // switches change.
  Denoiser& denoiser();
  Guides& guides();
  void restart_guides(const SampleRange& range);
  Inspector& inspector();
  MemoryView& memory_view() { return memory_view_ ? *memory_view_ : memory_view_.emplace(device_); }
  ImageFinisher& finisher() { return finisher_ ? *finisher_ : finisher_.emplace(device_); }
  AovTracer& aov_tracer() { return aov_tracer_ ? *aov_tracer_ : aov_tracer_.emplace(required_scene()); }
  compute::Kernel& cast_kernel() { return bound_kernel(cast_kernel_, "entry/cast.cl", "cast"); }
  compute::Kernel& coverage_kernel() {
    return bound_kernel(coverage_kernel_, "entry/coverage.cl", "count_coverage");
  }

 private:
  DeviceScene& required_scene() const;
  compute::Kernel& bound_kernel(std::unique_ptr<compute::Kernel>& kernel, const char* resource,
                                const char* name);

  compute::Device& device_;
  std::unique_ptr<Renderer> renderer_;
  PathTracer* tracer_ = nullptr;
  CustomRenderer* custom_ = nullptr;
  std::optional<Denoiser> denoiser_;
  std::optional<Guides> guides_;
  std::optional<Inspector> inspector_;
  std::optional<MemoryView> memory_view_;
  std::optional<ImageFinisher> finisher_;
  std::optional<AovTracer> aov_tracer_;
  std::unique_ptr<compute::Kernel> cast_kernel_, coverage_kernel_;
};

}  // namespace raykiln
