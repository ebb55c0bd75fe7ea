#pragma once

#include <memory>
#include <optional>

#include "scene/texture_image.h"

namespace raykiln {

/// A picture that is projected onto the surfaces within a box.
struct Decal {
  std::shared_ptr<const TextureImage> image;  ///< Its colour is premultiplied by alpha.
  /// From the box to the world, or to its object's mesh. The picture spans x and y from 0 to 1, and is
  /// projected along z, from -1 to 1.
  dmat4 placement{1};
  std::optional<uint32_t> object;  ///< The only one that it lands on.
  float opacity = 1, roughness = 0.4f, metallic = 0;

  bool operator==(const Decal&) const = default;
};

}  // namespace raykiln
