#pragma once

#include <span>

#include "core/vectors.h"
#include "io/exr_file.h"
#include "scene/scene.h"

namespace raykiln {

/// One set of mattes, as in version 1.2 of the Cryptomatte specification (Friedman and Jones 2015).
class Cryptomatte {
 public:
  /// A pixel keeps so many names, two to a layer.
  static constexpr int ranks = 6;

  /// Objects that would share a name get `NAME_2` and so on.
  static Cryptomatte of_objects(const Scene& scene);
  static Cryptomatte of_materials(const Scene& scene);

  /// Adds its manifest, and its channels with nothing covered.
  void describe(size_t pixels, ImagePlanes& planes, ImageMetadata& metadata);
  /// `counts` are pairs of an index among the scene's objects or materials, and how many of `samples` met it.
  void set_pixel(size_t pixel, std::span<const uvec2> counts, int samples) const;

 private:
  Cryptomatte(std::string type, std::vector<std::string> names);

  std::string type_;
  std::vector<std::string> names_;
  std::vector<float> ids_;
  std::array<float*, size_t(2) * ranks> channels_{};
};

/// The bits of a name's id: its MurmurHash3, made a normal float.
uint32_t cryptomatte_id(std::string_view name);

}  // namespace raykiln
