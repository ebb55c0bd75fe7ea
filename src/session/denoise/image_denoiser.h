#pragma once

#include <functional>

#include "session/render_result.h"

namespace raykiln {

/// Denoises finished images, one at a time, from any thread.
class ImageDenoiser {
 public:
  virtual ~ImageDenoiser() = default;

  virtual std::string name() const = 0;
  /// Cleans colours and alpha. It gives nothing if it is stopped.
  virtual std::optional<FloatImage> denoise(const Film& film, const GuideImage& guides,
                                            const std::function<bool()>& is_stopped) = 0;
};

/// Open Image Denoise 2: the library that RAYKILN_OIDN names, or else the system's. Beside a GPU it takes the
/// fastest device that its build has, and otherwise the CPU. The Error says why there is none.
std::unique_ptr<ImageDenoiser> open_oidn(bool may_use_gpu, std::optional<int> threads = {});

inline constexpr const char* builtin_denoiser_name = "the built-in denoiser";

/// It opens the device for itself. Tiles have about `tile_pixels`, or else as many as its memory allows.
std::unique_ptr<ImageDenoiser> make_builtin_denoiser(const compute::DeviceInfo& device,
                                                     std::optional<size_t> tile_pixels = {});

}  // namespace raykiln
