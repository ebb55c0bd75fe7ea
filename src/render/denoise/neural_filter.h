#pragma once

#include "render/denoise/unet.h"
#include "render/scene_buffers.h"

namespace raykiln {

/// A picture on the device. Its buffers must stay as they are until it is denoised.
struct NoisyPicture {
  ivec2 size{0};
  const compute::Buffer* film = nullptr;    ///< An RkFilmPixel for each pixel.
  const compute::Buffer* guides = nullptr;  ///< An RkGuide for each.
  int guide_samples = 0;
  bool has_variance = true;
  const compute::Buffer* alpha_film = nullptr;  ///< The film whose alpha is denoised too, if there is one.
};

/// The built-in denoiser: a pyramid of small filters, whose weights a network predicts.
class NeuralFilter {
 public:
  /// No pixel depends on any that is further away. It is a multiple of UNet::alignment.
  static constexpr int reach = 192;
  /// About what it holds on the device.
  static constexpr size_t bytes_per_pixel = 300;
  /// The most that it takes at once for a final image, while the renderer is still on the device.
  static size_t pixels_beside_renderer(const compute::DeviceInfo& device) {
    return std::min<size_t>(device.memory_bytes / 5 / bytes_per_pixel, 1 << 22);
  }

  /// What each stage outside the network costs a pixel, as multiplications.
  static constexpr double stage_cost = 2000;

  explicit NeuralFilter(compute::Device& device, Convolution convolution = Convolution::fastest);

  /// Adds the launches that fill `colors`. They replace those of any earlier plan.
  void plan(const NoisyPicture& picture, WorkList& work);
  /// A float4 for each pixel: linear, premultiplied RGBA.
  const compute::Buffer& colors() const { return *colors_; }

 private:
  void prepare(const NoisyPicture& picture, bool of_alpha);
  void filter_coarse_levels();
  void finish(const NoisyPicture& picture, bool of_alpha);
  void correct(const NoisyPicture& picture, bool of_alpha);
  static void bind_picture(compute::Kernel& kernel, const NoisyPicture& picture, bool of_alpha);
  void bind_level(compute::Kernel& kernel, int level);
  ivec2 size_of(int level) const { return {network_.planes(level).width, network_.planes(level).height}; }

  compute::Device& device_;
  UNet network_;
  std::unique_ptr<compute::Kernel> measure_blocks_, prepare_, reduce_, filter_level_, finish_color_,
      finish_alpha_, measure_residuals_, correct_, measure_alpha_, correct_alpha_;
  BufferPointer blocks_, residuals_, colors_;
  /// An RkRatio for each pixel of each level, before and after its filter. The finest level has no second.
  std::array<BufferPointer, UNet::levels> ratios_, filtered_;
};

}  // namespace raykiln
