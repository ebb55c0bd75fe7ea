#pragma once

#include <string>

#include "scene/animated_value.h"
#include "scene/animation.h"

namespace raykiln {

struct Camera {
  std::string name;
  dvec3 position{0, 0, 4};
  dvec3 target{0};  ///< Differs from `position`, and is what the viewer orbits.
  dvec3 up{0, 1, 0};
  float fov = 40;                 ///< Vertical, in degrees.
  float aperture = 0;             ///< The lens's radius.
  float focus = 0;                ///< 0 stands for the target's distance.
  float orthographic_height = 0;  ///< Above 0, rays are parallel and the image spans this height.
  uint32_t place = no_node;       ///< The animated node of its model that it rides on.
  std::vector<AnimatedValue<Camera>> animated;  ///< A camera with any has a place too.
  vec2 shift{0};           ///< Of the image across the lens, right and up, in widths of the image.
  float pixel_aspect = 1;  ///< A pixel's width over its height. Only a calibrated camera has another.

  bool operator==(const Camera&) const = default;
};

/// Three perpendicular directions of length 1.
struct CameraAxes {
  dvec3 right, up, forward;
};

inline CameraAxes camera_axes(const Camera& camera) {
  const dvec3 forward = normalize(camera.target - camera.position);
  dvec3 right = cross(forward, normalize(camera.up));
  // Looking straight along `up` is a usual way to ask for a plan view.
  if (length(right) < 1e-9)
    right = cross(forward, glm::abs(forward.z) < 0.9 ? dvec3(0, 0, forward.y > 0 ? 1 : -1) : dvec3(0, 1, 0));
  right = normalize(right);
  return {right, cross(right, forward), forward};
}

/// The axes of a light or a decal that points in `direction`. Its `right` is level, before it is turned
/// counter-clockwise by `degrees`.
CameraAxes facing_axes(dvec3 direction, double degrees);

/// In millimetres, on a film that is 36 wide.
double focal_length_of(const Camera& camera, double aspect);
float fov_of_focal_length(double millimetres, double aspect);

/// The camera for a view of `aspect` that shows all of a frame of `frame_aspect`, and more where it has room.
Camera covering(Camera camera, double frame_aspect, double aspect);

}  // namespace raykiln
