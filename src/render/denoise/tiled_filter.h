#pragma once

#include "render/denoise/neural_filter.h"
#include "render/denoise/tiles.h"

namespace raykiln {

/// Runs the network over a picture on the device, in tiles if it has more than `max_pixels`.
class TiledFilter {
 public:
  TiledFilter(compute::Device& device, size_t max_pixels);

  bool needs_tiles(ivec2 size) const;
  /// As NeuralFilter's.
  void plan(const NoisyPicture& picture, WorkList& work);
  const compute::Buffer& colors() const { return is_tiled_ ? *colors_ : filter_.colors(); }

 private:
  /// Where a rectangle lies in a buffer of pixels.
  struct Place {
    const compute::Buffer& buffer;
    int width;
    ivec2 corner;
  };

  void plan_tile(const NoisyPicture& picture, const DenoiserTile& tile, WorkList& work);
  void copy(const Place& source, const Place& target, ivec2 size, size_t pixel_bytes);

  compute::Device& device_;
  size_t max_pixels_;
  NeuralFilter filter_;
  std::unique_ptr<compute::Kernel> copy_;
  BufferPointer film_, alpha_film_, guides_, colors_;
  bool is_tiled_ = false;
};

}  // namespace raykiln
