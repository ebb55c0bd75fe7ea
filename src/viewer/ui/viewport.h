#pragma once

#include <optional>

#include "render/renderer.h"
#include "viewer/edit/navigation.h"

namespace raykiln::viewer {

/// Where the image lies in the window, and the way between its points and the world's.
struct Viewport {
  vec2 corner{0}, size{1};  ///< In the interface's coordinates.
  Region pixels;
  float unit = 1;  ///< The interface's scale.
  Camera camera;   ///< The scene's, widened so that the render's frame fits.

  std::optional<vec2> hovered_place;  ///< From 0 to 1.
  vec4 kernel_mouse{0};

  // Places are as navigation.h has them.
  dvec2 middle() const { return camera.shift * (2 * size.x / size.y); }
  dvec2 place_at(vec2 point) const {
    return dvec2(point - corner - size / 2.f) * dvec2(2, -2) / double(size.y) + middle();
  }
  /// None for what is behind the camera.
  std::optional<vec2> point_of(dvec3 position) const {
    const auto place = place_of(camera, position);
    if (!place) return std::nullopt;
    return corner + size / 2.f + vec2(*place - middle()) * vec2(1, -1) * size.y / 2.f;
  }
};

}  // namespace raykiln::viewer
