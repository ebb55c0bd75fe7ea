#pragma once

#include <memory>

#include "scene/image.h"

namespace raykiln {

/// What the camera sees behind the scene, in the screen's linear colours. It lights nothing.
struct Backdrop {
  vec3 color{1};
  std::shared_ptr<const FloatImage> picture;  ///< It takes the colour's place.
  vec2 corner{0}, extent{1};                  ///< The part of the picture that the image spans, from 0 to 1.

  /// The picture fills an image of that size, about its middle.
  static Backdrop filling(std::shared_ptr<const FloatImage> picture, ivec2 size);
  /// For the image that spans `part` of this one's, from `from`. It may reach outside.
  Backdrop cropped(vec2 from, vec2 part) const;
  /// Its mean over a pixel of an image of that size.
  vec3 at(ivec2 pixel, ivec2 size) const;

  bool operator==(const Backdrop&) const = default;
};

}  // namespace raykiln
