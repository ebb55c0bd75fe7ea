#include <algorithm>
#include <mutex>

#include "compute/devices.h"
#include "render/denoise/neural_filter.h"
#include "render/denoise/tiles.h"
#include "session/denoise/image_denoiser.h"

namespace raykiln {
namespace {

template <class Pixel>
std::unique_ptr<compute::Buffer> upload_tile(compute::Device& device, const std::vector<Pixel>& pixels,
                                             int width, const DenoiserTile& tile) {
  const Rows rows{tile.corner.y, tile.corner.y + tile.size.y};
  if (tile.size.x == width) return device.upload(rows.of(pixels, width));
  std::vector<Pixel> part;
  for (int y = rows.first; y < rows.end; ++y) {
    const auto row = pixels.begin() + ptrdiff_t(y) * width + tile.corner.x;
    part.insert(part.end(), row, row + tile.size.x);
  }
  return device.upload(part);
}

class BuiltinDenoiser final : public ImageDenoiser {
 public:
  BuiltinDenoiser(const compute::DeviceInfo& device, size_t tile_pixels)
      : device_(compute::open_device(device)), filter_(*device_), tile_pixels_(tile_pixels) {}

  std::string name() const override { return builtin_denoiser_name; }

  std::optional<FloatImage> denoise(const Film& film, const GuideImage& guides,
                                    const std::function<bool()>& is_stopped) override {
    const std::lock_guard lock(mutex_);
    const ivec2 size = film.size();
    const bool has_variance = std::ranges::any_of(
        film.pixels, [](const RkFilmPixel& pixel) { return pixel.luminance_squares > 0; });
    const bool cleans_alpha = has_alpha(film);
    FloatImage image(size);
    for (const DenoiserTile& tile : denoiser_tiles(size, tile_pixels_)) {
      const auto sums = upload_tile(*device_, film.pixels, size.x, tile);
      const auto guide_sums = upload_tile(*device_, guides.sums, size.x, tile);
      WorkList work;
      filter_.plan({tile.size, sums.get(), guide_sums.get(), guides.samples, has_variance,
                    cleans_alpha ? sums.get() : nullptr},
                   work);
      if (!work.run_unless_stopped(*device_, is_stopped)) return std::nullopt;
      std::vector<vec4> colors(size_t(tile.size.x) * tile.size.y);
      filter_.colors().read_bytes(std::as_writable_bytes(std::span(colors)), 0);
      const ivec2 margin = tile.kept_corner - tile.corner;
      for (int y = 0; y < tile.kept_size.y; ++y)
        std::copy_n(&colors[size_t(margin.y + y) * tile.size.x + margin.x], tile.kept_size.x,
                    &image.at(tile.kept_corner.x, tile.kept_corner.y + y));
    }
    return image;
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<compute::Device> device_;
  NeuralFilter filter_;
  size_t tile_pixels_;
};

}  // namespace

std::unique_ptr<ImageDenoiser> make_builtin_denoiser(const compute::DeviceInfo& device,
                                                     std::optional<size_t> tile_pixels) {
  return std::make_unique<BuiltinDenoiser>(
      device, tile_pixels.value_or(NeuralFilter::pixels_beside_renderer(device)));
}

}  // namespace raykiln
