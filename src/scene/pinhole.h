#pragma once

#include "scene/camera.h"

// Cameras as computer vision describes them: a pose, and a lens in pixels.
namespace raykiln {

struct Pinhole {
  ivec2 size{0};
  dvec2 focal{0};
  dvec2 centre{0};  ///< From the image's top left corner, so the middle of the first pixel is (0.5, 0.5).
};

Pinhole pinhole_of(const Camera& camera, ivec2 size);

/// `camera` with that lens, for an image of `size`. One of another shape shows as much from left to right.
Camera with_pinhole(Camera camera, const Pinhole& lens, ivec2 size);

/// As OpenGL and NeRF have it: the camera looks along -Z, with +Y up.
dmat4 camera_to_world(const Camera& camera);

/// `camera` at that pose, with its target at the depth of `subject` if that lies ahead. Throws unless the
/// matrix only turns, moves and scales evenly.
Camera with_pose(Camera camera, const dmat4& to_world, dvec3 subject);

/// As OpenCV has it: the camera looks along +Z, with +Y down.
dmat4 opencv_world_to_camera(const Camera& camera);

}  // namespace raykiln
