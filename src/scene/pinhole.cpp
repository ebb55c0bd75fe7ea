#include "scene/pinhole.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "core/error.h"

namespace raykiln {
namespace {

/// Files round their matrices, some to three digits.
constexpr double max_pose_skew = 0.01;

}  // namespace

Pinhole pinhole_of(const Camera& camera, ivec2 size) {
  const double focal = size.y / (2 * std::tan(glm::radians(double(camera.fov)) / 2));
  return {size,
          {focal / camera.pixel_aspect, focal},
          dvec2(size) / 2.0 + dvec2(camera.shift) * dvec2(-1, camera.pixel_aspect) * double(size.x)};
}

Camera with_pinhole(Camera camera, const Pinhole& lens, ivec2 size) {
  const dvec2 off_centre = (lens.centre - dvec2(lens.size) / 2.0) / double(lens.size.x);
  camera.fov = float(glm::degrees(2 * std::atan(double(size.y) * lens.size.x / size.x / (2 * lens.focal.y))));
  camera.pixel_aspect = float(lens.focal.y / lens.focal.x);
  camera.shift = off_centre * dvec2(-1, 1 / camera.pixel_aspect);
  camera.orthographic_height = 0;
  if (!(lens.focal.x > 0 && camera.fov > 0 && camera.fov < 180 && std::isnormal(camera.pixel_aspect) &&
        std::isfinite(camera.shift.x + camera.shift.y)))
    throw Error("no camera has the focal lengths {:g} and {:g} and the centre ({:g}, {:g}), in pixels",
                lens.focal.x, lens.focal.y, lens.centre.x, lens.centre.y);
  return camera;
}

dmat4 camera_to_world(const Camera& camera) {
  const CameraAxes axes = camera_axes(camera);
  return {dvec4(axes.right, 0), dvec4(axes.up, 0), dvec4(-axes.forward, 0), dvec4(camera.position, 1)};
}

Camera with_pose(Camera camera, const dmat4& to_world, dvec3 subject) {
  const glm::dmat3 axes = glm::dmat3(to_world) / length(dvec3(to_world[0]));
  // A scale whose square overflows leaves axes of no length.
  if (!(length(axes[0]) > 1 - max_pose_skew && distance(cross(axes[0], axes[1]), axes[2]) < max_pose_skew &&
        distance(cross(axes[1], axes[2]), axes[0]) < max_pose_skew) ||
      !std::isfinite(length(to_world[3])))
    throw Error("a camera's matrix must turn and move it, and this one {}",
                !std::isfinite(length(to_world[3]) + length(to_world[0] + to_world[1] + to_world[2]))
                    ? "is not finite"
                : determinant(axes) < 0 ? "mirrors it"
                                        : "distorts it");
  if (dvec3(transpose(to_world)[3]) != dvec3(0))
    throw Error("a camera's matrix must end in the row 0, 0, 0, 1; is it transposed?");
  const dvec3 forward = -normalize(axes[2]);
  camera.position = to_world[3];
  const double depth = dot(subject - camera.position, forward);
  camera.target =
      camera.position +
      forward * (depth > 1e-6 * length(camera.position) ? depth : std::max(length(camera.position), 1.0));
  camera.up = normalize(axes[1]);
  return camera;
}

dmat4 opencv_world_to_camera(const Camera& camera) {
  const CameraAxes axes = camera_axes(camera);
  dmat4 matrix(transpose(glm::dmat3(axes.right, -axes.up, axes.forward)));
  matrix[3] = dvec4(-(glm::dmat3(matrix) * camera.position), 1);
  return matrix;
}

}  // namespace raykiln
