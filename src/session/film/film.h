#pragma once

#include "core/kernel_types.h"
#include "render/renderer.h"

namespace raykiln {

/// How far a kernel other than the path tracer has come. It keeps its image in its own memory, on the device.
struct KernelState {
  double samples = 0;  ///< With a fraction while one is under way.
  std::string memory;  ///< As CustomRenderer::save_state gave it; only while a checkpoint is read or written.
  /// Its image at the last two powers of two, by samples, if they are wanted. They tell how noisy it is.
  std::optional<std::map<int, FloatImage>> earlier_images;
};

/// A render's sums in the host's memory. Each pixel holds the samples from `first_sample` on, in order and
/// with no gaps, so its own count says where any device must go on.
struct Film {
  Film() = default;
  explicit Film(const SampleRange& range, int layer_count = 0) : layers(layer_count) { clear(range); }

  /// It has no pixels.
  static Film of_kernel(const SampleRange& range);

  /// Makes it the empty film of `next`.
  void clear(const SampleRange& next);
  ivec2 size() const { return range.region.size; }

  SampleRange range;
  std::vector<RkFilmPixel> pixels;  ///< Row by row.
  int layers = 0;                   ///< As `film_layers`.
  std::vector<vec4> layer_sums;     ///< So many for each pixel.
  double seconds = 0;               ///< Spent on it since it last reached a goal.
  bool is_empty = true;             ///< Spares a look at every pixel.
  std::optional<KernelState> kernel;
};

/// A band of a film, as wide as the film.
struct Rows {
  int first = 0, end = 0;

  int count() const { return end - first; }
  Region within(const Region& region) const {
    return {region.corner + ivec2(0, first), {region.size.x, count()}};
  }
  /// Its part of an image's pixels.
  template <class Pixels>
  auto of(Pixels& pixels, int width) const {
    return std::span(pixels).subspan(size_t(first) * width, size_t(count()) * width);
  }
  bool operator==(const Rows&) const = default;
};

/// `rows` in bands of at most `most` rows.
std::vector<Rows> split_rows(Rows rows, int most);

struct SampleCounts {
  int least = INT32_MAX, most = 0;
  uint64_t total = 0;

  void add(const SampleCounts& other);
};

SampleCounts count_samples(const Film& film);
/// Whether any pixel is less than opaque.
bool has_alpha(const Film& film);

/// The share of a pixel's light that the shadow catcher loses to shadows.
float caught_shadow(const RkFilmPixel& pixel);

/// Writes linear, premultiplied RGBA, as a renderer's `present` does.
void resolve_film(const Film& film, std::span<vec4> colors);
FloatImage resolve_film(const Film& film);
/// The sums that would resolve to these colours.
Film film_of(const FloatImage& colors, const SampleRange& range, int samples);

}  // namespace raykiln
