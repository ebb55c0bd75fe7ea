#include "render/denoise/tiles.h"

#include <algorithm>
#include <cmath>

#include "render/denoise/neural_filter.h"

namespace raykiln {
namespace {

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

}  // namespace

std::vector<DenoiserTile> denoiser_tiles(ivec2 size, size_t max_pixels) {
  const int widest = int(std::clamp<size_t>(max_pixels / size.y, size_t(std::sqrt(max_pixels)), INT32_MAX));
  const int tallest = int(std::min<size_t>(max_pixels / std::min(widest, size.x), INT32_MAX));
  std::vector<DenoiserTile> tiles;
  for (const TileSpan down : tile_spans(size.y, tallest))
    for (const TileSpan across : tile_spans(size.x, widest))
      tiles.push_back({{across.first, down.first},
                       {across.end - across.first, down.end - down.first},
                       {across.first_kept, down.first_kept},
                       {across.end_kept - across.first_kept, down.end_kept - down.first_kept}});
  return tiles;
}

}  // namespace raykiln
