#include <algorithm>
#include <glm/trigonometric.hpp>
#include <mutex>

#include "compute/devices.h"
#include "render/denoise/denoiser.h"
#include "session/denoise/image_denoiser.h"

namespace raykiln {
namespace {

/// Beyond the filter's reach, so that tiles leave no seams.
constexpr int tile_margin = 48;
/// The filter is narrower in an image with fewer rows than this.
constexpr int min_filter_rows = 384;

/// The camera whose pixels are as large in an image of `share` times the height.
Camera narrowed(Camera camera, float share) {
  camera.fov = glm::degrees(2 * std::atan(share * std::tan(glm::radians(camera.fov) / 2)));
  camera.orthographic_height *= share;
  return camera;
}

class BuiltinDenoiser final : public ImageDenoiser {
 public:
  BuiltinDenoiser(const compute::DeviceInfo& device, int tile_pixels)
      : device_(compute::open_device(device)), filter_(*device_), tile_pixels_(tile_pixels) {}

  std::string name() const override { return "the built-in denoiser"; }

  std::optional<FloatImage> denoise(const Film& film, const GuideImage& guides, const Camera& camera,
                                    int full_height, const std::function<bool()>& is_stopped) override {
    const std::lock_guard lock(mutex_);
    const ivec2 size = film.size();
    const int samples = count_samples(film).least;
    const bool has_alpha = std::ranges::any_of(
        film.pixels, [](const RkFilmPixel& pixel) { return pixel.sum.w != pixel.samples; });
    const int rows = std::min(std::max(tile_pixels_ / size.x, min_filter_rows), size.y);
    const int step = rows < size.y ? rows - 2 * tile_margin : rows;
    const auto frame = device_->create_texture({.size = {size.x, rows, 1}});
    FloatImage image(size), tile({size.x, rows});
    for (const Rows kept : split_rows({0, size.y}, step)) {
      if (is_stopped()) return std::nullopt;
      const int first = std::clamp(kept.first - tile_margin, 0, size.y - rows);
      const Rows band{first, first + rows};
      const auto sums = device_->upload(band.of(film.pixels, size.x));
      const auto guide_sums = device_->upload(band.of(guides.sums, size.x));
      filter_.begin_view(narrowed(camera, float(rows) / float(full_height)), tile.size,
                         Denoiser::History::discard, has_alpha);
      filter_.present(*sums, {*guide_sums, guides.samples}, samples, 0, *frame);
      frame->read({&tile.pixels[0].x, 4 * tile.pixels.size()});
      std::ranges::copy(Rows{kept.first - first, kept.end - first}.of(tile.pixels, size.x),
                        kept.of(image.pixels, size.x).begin());
    }
    return image;
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<compute::Device> device_;
  Denoiser filter_;
  int tile_pixels_;
};

}  // namespace

std::unique_ptr<ImageDenoiser> make_builtin_denoiser(const compute::DeviceInfo& device, int tile_pixels) {
  return std::make_unique<BuiltinDenoiser>(device, tile_pixels);
}

}  // namespace raykiln
