#pragma once

#include "render/device_scene.h"
#include "render/renderer.h"

namespace raykiln {

/// The albedo, normal, depth and emission that the path tracer's first samples met: an RkGuide for each
/// pixel.
class Guides {
 public:
  /// How many samples the guides of a film get. They have less noise, so they soon fall behind it.
  static int samples_for(int film_samples);

  /// Compiles for the scene's present `defines`.
  Guides(compute::Device& device, DeviceScene& scene);

  /// Call it after each restart of the renderer, with the same range. With `blurred`, each sample sees that
  /// scene at the moment at which the film's does.
  void restart(const SampleRange& range, std::optional<Scene> blurred = {});
  /// Whether the guides have the samples of a film that has had this many paths.
  bool match(uint64_t film_paths) const { return rows_ >= rows_for(film_paths); }
  /// Queues about `max_pixels` of those that they lack.
  void follow(uint64_t film_paths, uint64_t max_pixels);

  int samples() const { return int(rows_ / range_.region.size.y); }
  const compute::Buffer& sums() const { return *sums_; }

 private:
  uint64_t rows_for(uint64_t film_paths) const;

  compute::Device& device_;
  DeviceScene& scene_;
  std::optional<Scene> blurred_;
  std::unique_ptr<compute::Kernel> kernel_;
  std::unique_ptr<compute::Buffer> sums_;
  SampleRange range_;
  uint64_t rows_ = 0;  ///< Over all samples.
};

}  // namespace raykiln
