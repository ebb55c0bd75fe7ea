#include "render/denoise/tiled_filter.h"

#include "render/denoise/pixel_buffers.h"

namespace raykiln {

TiledFilter::TiledFilter(compute::Device& device, size_t max_pixels)
    : device_(device),
      max_pixels_(max_pixels),
      filter_(device),
      copy_(device.build({.resource = "entry/history.cl", .fast_math = true})->kernel("copy_rectangle")) {}

bool TiledFilter::needs_tiles(ivec2 size) const { return area(size) > max_pixels_; }

void TiledFilter::plan(const NoisyPicture& picture, WorkList& work) {
  is_tiled_ = needs_tiles(picture.size);
  if (!is_tiled_) return filter_.plan(picture, work);
  grow_buffer(device_, colors_, area(picture.size) * sizeof(vec4));
  // The filter holds one plan at a time.
  for (const DenoiserTile& tile : denoiser_tiles(picture.size, max_pixels_))
    work.add_later([this, picture, tile](WorkList& later) { plan_tile(picture, tile, later); });
}

void TiledFilter::plan_tile(const NoisyPicture& picture, const DenoiserTile& tile, WorkList& work) {
  const auto cut = [&](const compute::Buffer& whole, BufferPointer& part, size_t pixel_bytes) {
    grow_buffer(device_, part, area(tile.size) * pixel_bytes);
    copy({whole, picture.size.x, tile.corner}, {*part, tile.size.x, ivec2(0)}, tile.size, pixel_bytes);
    return part.get();
  };
  NoisyPicture part = picture;
  part.size = tile.size;
  part.film = cut(*picture.film, film_, sizeof(RkFilmPixel));
  part.guides = cut(*picture.guides, guides_, sizeof(RkGuide));
  if (picture.alpha_film) part.alpha_film = cut(*picture.alpha_film, alpha_film_, sizeof(RkFilmPixel));
  filter_.plan(part, work);
  work.add(NeuralFilter::stage_cost * double(area(tile.size)), [this, tile, width = picture.size.x] {
    copy({filter_.colors(), tile.size.x, tile.kept_corner - tile.corner}, {*colors_, width, tile.kept_corner},
         tile.kept_size, sizeof(vec4));
  });
}

void TiledFilter::copy(const Place& source, const Place& target, ivec2 size, size_t pixel_bytes) {
  const ivec2 scale(pixel_bytes / sizeof(vec4), 1);
  copy_->set("source", source.buffer);
  copy_->set("target", target.buffer);
  copy_->set("widths", ivec2(source.width, target.width) * scale.x);
  copy_->set("from", source.corner * scale);
  copy_->set("to", target.corner * scale);
  copy_->set("size", size * scale);
  device_.launch(*copy_, thread_per_pixel(size * scale));
}

}  // namespace raykiln
