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
  void begin_view(const Camera& camera, ivec2 size, History history);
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
  void finish(const compute::Buffer& film, GuideSums guides, int samples, float trust,
              compute::Texture& frame);
  void launch(compute::Kernel& kernel);

  compute::Device& device_;
  std::unique_ptr<compute::Kernel> gather_, estimate_noise_, smooth_, modulate_, antialias_, show_noise_;
  View now_, earlier_;
  std::array<BufferPointer, 2> stages_;  ///< The first holds the latest result.
};

}  // namespace raykiln
