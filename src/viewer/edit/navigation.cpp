#include "viewer/edit/navigation.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

namespace raykiln::viewer {
namespace {

constexpr double steepest_pitch = 1.562;
/// In radii of the scene. Nearer than the first, zooming pushes the target ahead, and so never stalls.
constexpr double nearest_target = 0.005, farthest_target = 1e4;

/// A model's camera has its own tilted `up`; if its horizon is level, the world's is meant.
dvec3 turning_axis(const Camera& camera) {
  const CameraAxes axes = camera_axes(camera);
  return std::abs(axes.right.y) < 0.02 && axes.up.y > -1e-6 ? dvec3(0, 1, 0) : normalize(camera.up);
}

/// From the camera to its target, after the turn.
dvec3 turn_view(Camera& camera, dvec2 turn) {
  const CameraAxes axes = camera_axes(camera);
  camera.up = turning_axis(camera);
  const double pitch = std::asin(std::clamp(dot(axes.forward, camera.up), -1.0, 1.0));
  const double rise = std::clamp(pitch + turn.y, -steepest_pitch, steepest_pitch) - pitch;
  return turned(turned(camera.target - camera.position, axes.right, rise), camera.up, -turn.x);
}

Camera shifted(Camera camera, dvec3 shift) {
  camera.position += shift;
  camera.target += shift;
  return camera;
}

}  // namespace

double half_height_at(const Camera& camera, double depth) {
  return camera.orthographic_height > 0 ? camera.orthographic_height / 2.0
                                        : depth * std::tan(glm::radians(double(camera.fov)) / 2);
}

dvec3 point_at(const Camera& camera, dvec2 place, double depth) {
  const CameraAxes axes = camera_axes(camera);
  return camera.position + axes.forward * depth +
         (axes.right * place.x + axes.up * place.y) * half_height_at(camera, depth);
}

double depth_of(const Camera& camera, dvec3 point) {
  return dot(point - camera.position, camera_axes(camera).forward);
}

std::optional<dvec2> place_of(const Camera& camera, dvec3 point) {
  const CameraAxes axes = camera_axes(camera);
  const dvec3 offset = point - camera.position;
  const double depth = dot(offset, axes.forward);
  if (depth <= 0) return std::nullopt;
  return dvec2(dot(offset, axes.right), dot(offset, axes.up)) / half_height_at(camera, depth);
}

dvec3 turned(dvec3 v, dvec3 axis, double radians) {
  const dvec3 along = axis * dot(axis, v);
  return along + (v - along) * std::cos(radians) + cross(axis, v) * std::sin(radians);
}

Camera orbit(Camera camera, dvec2 turn) {
  const dvec3 view = turn_view(camera, turn);
  camera.position = camera.target - view;
  return camera;
}

Camera look_around(Camera camera, dvec2 turn) {
  const dvec3 view = turn_view(camera, turn);
  camera.target = camera.position + view;
  return camera;
}

Camera pan(Camera camera, dvec2 shift) {
  const dvec3 step = camera.target - point_at(camera, shift, distance(camera.position, camera.target));
  return shifted(std::move(camera), step);
}

Camera zoom(Camera camera, dvec2 place, double factor, double scene_radius) {
  const double reach = distance(camera.position, camera.target);
  const dvec3 anchor = point_at(camera, place, reach);
  if (camera.orthographic_height > 0) {
    const double height =
        std::clamp(camera.orthographic_height * factor, 1e-5 * scene_radius, farthest_target * scene_radius);
    const dvec3 step = (anchor - camera.target) * (1 - height / camera.orthographic_height);
    camera.orthographic_height = float(height);
    return shifted(std::move(camera), step);
  }
  if (factor > 1 && reach > farthest_target * scene_radius) return camera;
  const dvec3 forward = camera_axes(camera).forward;
  camera.position = mix(anchor, camera.position, factor);
  camera.target =
      camera.position + forward * std::max(reach * factor, std::min(reach, nearest_target * scene_radius));
  return camera;
}

Camera fly(Camera camera, dvec3 step) {
  const CameraAxes axes = camera_axes(camera);
  const dvec3 shift = axes.right * step.x + turning_axis(camera) * step.y + axes.forward * step.z;
  return shifted(std::move(camera), shift);
}

}  // namespace raykiln::viewer
