#include "session/film/film.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/parallel.h"

namespace raykiln {

Film Film::of_kernel(const SampleRange& range) {
  Film film;
  film.range = range;
  film.kernel.emplace();
  return film;
}

void Film::clear(const SampleRange& next) {
  range = next;
  pixels.assign(next.region.pixels(), RkFilmPixel{});
  layer_sums.assign(pixels.size() * layers, vec4(0));
  seconds = 0;
  is_empty = true;
}

std::vector<Rows> split_rows(Rows rows, int most) {
  std::vector<Rows> bands;
  for (int first = rows.first; first < rows.end; first += most)
    bands.push_back({first, std::min(first + most, rows.end)});
  return bands;
}

void SampleCounts::add(const SampleCounts& other) {
  *this = {std::min(least, other.least), std::max(most, other.most), total + other.total};
}

bool has_alpha(const Film& film) {
  return std::ranges::any_of(film.pixels,
                             [](const RkFilmPixel& pixel) { return pixel.sum.w != pixel.samples; });
}

SampleCounts count_samples(const Film& film) {
  if (film.is_empty) return {.least = 0};
  if (film.kernel) {
    const double samples = film.kernel->samples;
    return {int(samples), int(std::ceil(samples)),
            uint64_t(std::ceil(samples * double(film.range.region.pixels())))};
  }
  SampleCounts all;
  std::mutex mutex;
  parallel_ranges(film.pixels.size(), 1 << 16, [&](size_t begin, size_t end) {
    SampleCounts some;
    for (size_t i = begin; i < end; ++i) {
      const int samples = int(film.pixels[i].samples);
      some.add({samples, samples, uint64_t(samples)});
    }
    const std::lock_guard lock(mutex);
    all.add(some);
  });
  return all;
}

float caught_shadow(const RkFilmPixel& pixel) {
  if (!(pixel.caught_unshadowed > 0)) return 0;
  return std::clamp(1 - pixel.caught_light / pixel.caught_unshadowed, 0.0f, 1.0f);
}

void resolve_film(const Film& film, std::span<vec4> colors) {
  parallel_for(film.pixels.size(), 1 << 16, [&](size_t i) {
    const RkFilmPixel& pixel = film.pixels[i];
    colors[i] = pixel.sum / std::max(pixel.samples, 1.0f);
    colors[i].w = std::max(colors[i].w, 0.0f);
    colors[i].w += (1 - colors[i].w) * caught_shadow(pixel);
  });
}

FloatImage resolve_film(const Film& film) {
  FloatImage image(film.size());
  resolve_film(film, image.pixels);
  return image;
}

Film film_of(const FloatImage& colors, const SampleRange& range, int samples) {
  Film film(range);
  film.is_empty = false;
  std::ranges::transform(colors.pixels, film.pixels.begin(), [count = float(samples)](vec4 color) {
    return RkFilmPixel{.sum = color * count, .samples = count};
  });
  return film;
}

}  // namespace raykiln
