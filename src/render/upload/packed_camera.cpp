#include "render/upload/packed_camera.h"

#include <glm/trigonometric.hpp>

namespace raykiln {
namespace {

/// What differs between the files of kernels/camera.
struct Projection {
  uint32_t kind;
  double half_height;
};

Projection projection_of(const Camera& camera) {
  if (camera.orthographic_height > 0) return {RK_CAMERA_ORTHOGRAPHIC, camera.orthographic_height / 2};
  return {RK_CAMERA_PERSPECTIVE, std::tan(glm::radians(camera.fov) / 2)};
}

}  // namespace

RkCamera pack_camera(const Camera& camera, ivec2 size, dvec3 origin) {
  const CameraAxes axes = camera_axes(camera);
  const Projection projection = projection_of(camera);
  const double half_width = projection.half_height * size.x / size.y * camera.pixel_aspect;
  return {.position = camera.position - origin,
          .lens_radius = camera.aperture,
          .right = axes.right,
          .half_width = float(half_width),
          .up = axes.up,
          .half_height = float(projection.half_height),
          .forward = axes.forward,
          .focus_distance = camera.focus > 0 ? camera.focus : float(distance(camera.position, camera.target)),
          .width = size.x,
          .height = size.y,
          .shift_x = float(2 * half_width * camera.shift.x),
          .shift_y = float(2 * half_width * camera.shift.y),
          .kind = projection.kind};
}

}  // namespace raykiln
