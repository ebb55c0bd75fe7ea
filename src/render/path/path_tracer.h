#pragma once

#include "render/caustics/photon_mapper.h"
#include "render/path/light_trainer.h"
#include "render/renderer.h"

namespace raykiln {

enum class Scheduling { best, loop, wavefront };

/// The built-in path tracer. A pixel's sum depends on its samples alone, never on how the work was sliced.
class PathTracer final : public Renderer {
 public:
  PathTracer(compute::Device& device, const Scene& scene, GeometryCache* cache = nullptr,
             Scheduling scheduling = Scheduling::best);

  bool is_quick_change(const Scene& scene) const override;
  std::function<void()> preparation_for(const Scene& scene) const override;
  void restart(const Scene& scene, const SampleRange& range) override;
  uint64_t prepare(const Slice& slice) override;
  uint64_t advance(const Slice& slice, compute::Texture& frame) override;
  void present(compute::Texture& frame) override { resolve_with(*resolve_, frame); }
  int samples() const override { return samples_; }
  RenderStats stats() const override;

  /// Turns to other pixels of the same scene, and adds to their `sums`, or to zeros if there are none. They
  /// are the range's region or, in its place, those `listed` as y * 65536 + x. `samples` counts from 0 again.
  void resume(const SampleRange& range, std::span<const uint32_t> listed, std::span<const RkFilmPixel> sums,
              std::span<const vec4> layers = {});

  /// As `present`, with each pixel's relative standard error.
  void present_noise(compute::Texture& frame) { resolve_with(*show_noise_, frame); }

  /// Compiles now what would be compiled in the background once it is needed.
  void compile_ahead();

  /// After a shader has changed, an interactive image does without photons until their program is compiled.
  /// This says that a restart would bring them back.
  bool can_improve_draft() { return is_draft_ && photons_.program().is_ready(); }

  /// The scene, if it has motion blur.
  const std::optional<Scene>& blurred_scene() const { return blurred_; }
  StageClock& stage_clock() { return clock_; }
  DeviceScene& device_scene() { return scene_; }
  /// An RkFilmPixel for each pixel of the region, row by row, or for each listed pixel.
  const compute::Buffer& film() const { return *film_.sums; }
  /// For each of those pixels, the sums of its `film_layers`.
  const compute::Buffer& layers() const { return *film_.layers; }

 private:
  Defines defines_for(const Scene& scene) const;
  bool has_same_source(const Scene& scene) const;
  uint32_t next_sample() const { return range_.first_sample + samples_; }
  void compile(const Scene& scene);
  /// Starts compiling those that training needs, and waits only briefly.
  bool has_later_programs();
  /// As `prepare`.
  uint64_t prepare_next_sample(uint64_t paths);
  /// Traces `samples` more for a run of pixels. With motion blur, each has a time of its own.
  void trace(uint32_t first_pixel, uint32_t pixels, uint32_t samples);
  void resolve_with(compute::Kernel& kernel, compute::Texture& frame);
  void trace_batches(uint32_t first_pixel, uint32_t pixels, uint32_t first_sample, uint32_t samples);

  compute::Device& device_;
  StageClock clock_;
  DeviceScene scene_;
  LightTrainer trainer_;
  PhotonMapper photons_;
  bool wavefront_, may_use_photons_ = false, is_draft_ = false;
  Defines defines_;
  std::unique_ptr<Schedule> schedule_;
  std::unique_ptr<compute::Kernel> resolve_, show_noise_;
  double compile_seconds_ = 0;

  std::optional<Scene> blurred_;
  SampleRange range_;
  FilmBuffers film_;
  uint64_t pixels_ = 0;
  int samples_ = 0;
  uint32_t pixels_ahead_ = 0;  ///< So many pixels have one sample more than `samples_`.
};

}  // namespace raykiln
