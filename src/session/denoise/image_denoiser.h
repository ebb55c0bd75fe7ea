#pragma once

#include <functional>

#include "session/render_result.h"

namespace raykiln {

/// Denoises finished images, one at a time, from any thread.
class ImageDenoiser {
 public:
  virtual ~ImageDenoiser() = default;

  virtual std::string name() const = 0;
  /// `camera` spans `full_height` rows, of which the film may be a region. It gives nothing if it is stopped.
  virtual std::optional<FloatImage> denoise(const Film& film, const GuideImage& guides, const Camera& camera,
                                            int full_height, const std::function<bool()>& is_stopped) = 0;
};

/// Open Image Denoise 2 on the CPU: the library that RAYKILN_OIDN names, or else the system's. The Error says
/// why there is none.
std::unique_ptr<ImageDenoiser> open_oidn(std::optional<int> threads = {});

/// The viewer's filter. It opens the device for itself, and works in tiles of about `tile_pixels`.
std::unique_ptr<ImageDenoiser> make_builtin_denoiser(const compute::DeviceInfo& device,
                                                     int tile_pixels = 1 << 22);

}  // namespace raykiln
