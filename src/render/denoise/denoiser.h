#pragma once

#include "render/denoise/guides.h"
#include "render/denoise/quick_filter.h"
#include "render/denoise/tiled_filter.h"

namespace raykiln {

/// Denoises a path tracer's film for a window. What earlier views saw is carried into the present one.
class Denoiser {
 public:
  /// What the earlier views are worth to a new one.
  enum class History { discard, reuse };
  enum class Filter { neural, quick };

  /// The network takes `tile_pixels` at once: by default, what half of the device's memory holds.
  explicit Denoiser(compute::Device& device, std::optional<size_t> tile_pixels = {});

  /// Call it whenever the film restarts.
  void begin_view(const Camera& camera, ivec2 size, History history, bool has_alpha);
  /// Begins the image of a film in which all pixels have `samples`. It may be called again as the film grows,
  /// and at any time.
  void start(const compute::Buffer& film, const Guides& guides, int samples, Filter filter);
  /// Queues about `budget` multiplications of it. The film must not change in between. The last call writes
  /// `frame`, and returns true.
  bool advance(double budget, compute::Texture& frame);

  /// Whether the network is fast enough for every frame of a moving view. That is measured as it runs.
  bool keeps_up(ivec2 size);

 private:
  struct View : ViewLight {
    dvec3 position{0};
    bool is_filled = false, is_interpolated = false;
    std::unique_ptr<compute::Buffer> offsets, colors;
  };
  /// Of the network's last launches.
  struct Timing {
    std::unique_ptr<compute::Event> start, end;
    double cost = 0;
  };

  void reserve();
  void gather(const NoisyPicture& picture, float earlier_samples);
  void rebuild_film(const NoisyPicture& picture);
  void antialias(compute::Texture& frame);
  void launch(compute::Kernel& kernel);

  compute::Device& device_;
  TiledFilter neural_;
  QuickFilter quick_;
  std::unique_ptr<compute::Kernel> gather_, rebuild_film_, antialias_;
  View now_, earlier_;
  std::unique_ptr<compute::Buffer> rebuilt_film_;
  bool has_alpha_ = false;

  WorkList work_;
  Filter filter_ = Filter::neural;
  int samples_ = 0;
  Timing timing_;
  double best_rate_ = 0;  ///< Multiplications a second.
};

}  // namespace raykiln
