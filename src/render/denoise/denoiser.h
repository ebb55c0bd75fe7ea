#pragma once

#include <array>

#include "render/denoise/guides.h"

namespace raykiln {

/// Smooths a path tracer's film in real time. What earlier views saw is carried into the present one.
class Denoiser {
 public:
  /// What the earlier views are worth to a new one.
  enum class History { discard, reuse };

  /// Guides from anywhere, such as a file.
  struct GuideSums {
    const compute::Buffer& sums;
    int samples;
  };

  explicit Denoiser(compute::Device& device);

  /// Call it whenever the film restarts.
  void begin_view(const Camera& camera, ivec2 size, History history, bool has_alpha);
  /// Queues the image of a film in which all pixels have `samples`. With a `trust` of 1, that is the film's
  /// own. It may be called again as the film grows.
  void present(const compute::Buffer& film, GuideSums guides, int samples, float trust,
               compute::Texture& frame);
  /// `present` is steps 0 to `steps() - 1`, of about equal cost, between which the film must not change. Only
  /// the last writes `frame`, and one may start again from 0 at any time.
  void present_step(int step, const compute::Buffer& film, GuideSums guides, int samples, float trust,
                    compute::Texture& frame);
  int steps() const;
  /// Queues each pixel's relative standard error.
  void present_noise(const compute::Buffer& film, compute::Texture& frame);

 private:
  using BufferPointer = std::unique_ptr<compute::Buffer>;

  struct View {
    RkCamera camera{};
    dvec3 position{0};
    bool is_filled = false;
    BufferPointer shapes, lights, counts, colors;
  };

  void reserve();
  void gather(const compute::Buffer& film, GuideSums guides, int samples);
  void smooth(int stride);
  void modulate(const compute::Buffer& film, GuideSums guides, float trust);
  void estimate_alpha(const compute::Buffer& film);
  void finish(int samples, float trust, compute::Texture& frame);
  int levels() const;
  void launch(compute::Kernel& kernel);

  compute::Device& device_;
  std::unique_ptr<compute::Kernel> gather_, estimate_noise_, smooth_, modulate_, estimate_alpha_,
      replace_alpha_, antialias_, show_noise_;
  View now_, earlier_;
  std::array<BufferPointer, 2> stages_;  ///< The first holds the latest result.
  BufferPointer modulated_;              ///< The colours, while alpha takes the stages.
  bool has_alpha_ = false;
};

}  // namespace raykiln
