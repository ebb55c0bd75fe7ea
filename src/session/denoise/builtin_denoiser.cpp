#include <algorithm>
#include <cmath>
#include <mutex>

#include "compute/devices.h"
#include "render/denoise/neural_filter.h"
#include "session/denoise/image_denoiser.h"

namespace raykiln {
namespace {

constexpr size_t max_denoised_pixels = 1 << 22;
/// Between two looks at whether to stop: about a quarter of a second of two cores.
constexpr double stopping_cost = 1e10;

/// A run of pixels along one axis, and the part of it that has no seams.
struct TileSpan {
  int first, end, first_kept, end_kept;
};

/// All start on the network's grid, so that they give the pixels of the whole picture.
std::vector<TileSpan> tile_spans(int length, int longest) {
  if (length <= longest) return {{0, length, 0, length}};
  constexpr int reach = NeuralFilter::reach, grid = UNet::alignment;
  const int most = std::max((longest - 2 * reach) / grid, 4), cells = (length + grid - 1) / grid;
  const int count = (cells + most - 1) / most, step = (cells + count - 1) / count * grid;
  std::vector<TileSpan> spans;
  for (int first = 0; first < length; first += step)
    spans.push_back({std::max(first - reach, 0), std::min(first + step + reach, length), first,
                     std::min(first + step, length)});
  return spans;
}

template <class Pixel>
std::unique_ptr<compute::Buffer> upload_tile(compute::Device& device, const std::vector<Pixel>& pixels,
                                             int width, TileSpan across, TileSpan down) {
  if (across.end - across.first == width) return device.upload(Rows{down.first, down.end}.of(pixels, width));
  std::vector<Pixel> tile;
  for (int y = down.first; y < down.end; ++y) {
    const auto row = pixels.begin() + ptrdiff_t(y) * width;
    tile.insert(tile.end(), row + across.first, row + across.end);
  }
  return device.upload(tile);
}

class BuiltinDenoiser final : public ImageDenoiser {
 public:
  BuiltinDenoiser(const compute::DeviceInfo& device, size_t tile_pixels)
      : device_(compute::open_device(device)), filter_(*device_), tile_pixels_(tile_pixels) {}

  std::string name() const override { return "the built-in denoiser"; }

  std::optional<FloatImage> denoise(const Film& film, const GuideImage& guides,
                                    const std::function<bool()>& is_stopped) override {
    const std::lock_guard lock(mutex_);
    const ivec2 size = film.size();
    const bool has_variance = std::ranges::any_of(
        film.pixels, [](const RkFilmPixel& pixel) { return pixel.luminance_squares > 0; });
    const bool cleans_alpha = has_alpha(film);
    const int widest = std::max(int(std::sqrt(tile_pixels_)), int(tile_pixels_ / size.y));
    const int tallest = int(tile_pixels_ / std::min(widest, size.x));
    FloatImage image(size);
    for (const TileSpan down : tile_spans(size.y, tallest))
      for (const TileSpan across : tile_spans(size.x, widest)) {
        const ivec2 tile(across.end - across.first, down.end - down.first);
        const auto sums = upload_tile(*device_, film.pixels, size.x, across, down);
        const auto guide_sums = upload_tile(*device_, guides.sums, size.x, across, down);
        WorkList work;
        filter_.plan({tile, sums.get(), guide_sums.get(), guides.samples, has_variance,
                      cleans_alpha ? sums.get() : nullptr},
                     work);
        while (!work.is_done()) {
          if (is_stopped()) return std::nullopt;
          work.run(stopping_cost);
          device_->finish();
        }
        std::vector<vec4> colors(size_t(tile.x) * tile.y);
        filter_.colors().read_bytes(std::as_writable_bytes(std::span(colors)), 0);
        for (int y = down.first_kept; y < down.end_kept; ++y)
          std::copy_n(&colors[size_t(y - down.first) * tile.x + across.first_kept - across.first],
                      across.end_kept - across.first_kept, &image.at(across.first_kept, y));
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
  // The renderer is still on the device.
  const size_t affordable = device.memory_bytes / 5 / NeuralFilter::bytes_per_pixel;
  return std::make_unique<BuiltinDenoiser>(device,
                                           tile_pixels.value_or(std::min(affordable, max_denoised_pixels)));
}

}  // namespace raykiln
