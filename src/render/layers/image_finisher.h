#pragma once

#include "render/denoise/guides.h"
#include "render/denoise/tiled_filter.h"

namespace raykiln {

/// Resolves or denoises a path tracer's film and puts it before its backdrop, all on the device.
class ImageFinisher {
 public:
  explicit ImageFinisher(compute::Device& device);

  /// Whether it can do this film's backdrop.
  static bool supports(const FilmSettings& film) { return !film.backdrop || !film.backdrop->picture; }

  /// Writes RGBA to `colors`. With `guides` it denoises, and gives false if it is stopped meanwhile. Only a
  /// film with a backdrop has `coverage`, which gets the alpha that the backdrop fills in.
  bool finish(const compute::Buffer& sums, ivec2 size, const FilmSettings& film, const Guides* guides,
              const compute::Buffer& colors, const compute::Buffer* coverage,
              const std::function<bool()>& is_stopped);

 private:
  compute::Device& device_;
  std::unique_ptr<compute::Kernel> find_color_, finish_;
  BufferPointer has_color_;
  std::optional<TiledFilter> filter_;
};

}  // namespace raykiln
