#pragma once

#include <array>

#include "compute/device.h"
#include "core/kernel_types.h"
#include "render/denoise/work_list.h"

namespace raykiln {

enum class Convolution { fastest, portable };

/// The denoiser's network, with the built-in weights. It turns 16 features of each pixel into a head of 16
/// channels on each level.
class UNet {
 public:
  static constexpr int levels = 5;
  /// The sides of the finest level are multiples of this.
  static constexpr int alignment = 1 << (levels - 1);
  static constexpr double multiplications_per_pixel = 61e3;

  UNet(compute::Device& device, Convolution convolution);

  /// Loses all activations if the size is new.
  void resize(ivec2 size);
  const RkPlanes& planes(int level) const { return levels_[level].planes; }
  const compute::Buffer& features() const { return *levels_[0].buffers[0]; }
  const compute::Buffer& head(int level) const;
  /// Adds the launches that make the heads. They overwrite the features.
  void plan(WorkList& work);

 private:
  struct Layer {
    int inputs, outputs;
    std::unique_ptr<compute::Buffer> weights, biases;
  };
  struct Level {
    /// The encoder's, then the decoder's, and last the head. Each reads the buffer that the last one wrote.
    std::vector<Layer> layers;
    size_t encoder_layers = 0;
    RkPlanes planes{};
    std::array<std::unique_ptr<compute::Buffer>, 2> buffers;
  };

  Layer take_layer(std::span<const uint16_t>& halves, int inputs, int outputs);
  void plan_layers(WorkList& work, int level, size_t first, size_t end);
  void convolve(const Level& level, size_t index, int first_row, int rows);
  /// Runs `pool` or `add_coarse` on what the given layers of a level and of the coarser one read.
  void resample(compute::Kernel& kernel, int level, size_t fine_layer, size_t coarse_layer);

  compute::Device& device_;
  bool uses_tensor_cores_;
  std::unique_ptr<compute::Kernel> convolve_, convolve_two_blocks_, pool_, add_coarse_;
  std::array<Level, levels> levels_;
};

}  // namespace raykiln
