#include "scene/camera.h"

#include <glm/trigonometric.hpp>

namespace raykiln {

namespace {

constexpr double half_film_width = 18;

}  // namespace

CameraAxes facing_axes(dvec3 direction, double degrees) {
  const dvec3 forward = normalize(direction), level = cross(forward, dvec3(0, 1, 0));
  const dvec3 right = length(level) > 1e-6 ? normalize(level) : dvec3(1, 0, 0), up = cross(right, forward);
  const double cosine = std::cos(glm::radians(degrees)), sine = std::sin(glm::radians(degrees));
  return {right * cosine + up * sine, up * cosine - right * sine, forward};
}

double focal_length_of(const Camera& camera, double aspect) {
  return half_film_width / (aspect * std::tan(glm::radians(double(camera.fov)) / 2));
}

float fov_of_focal_length(double millimetres, double aspect) {
  return float(glm::degrees(2 * std::atan(half_film_width / (aspect * millimetres))));
}

Camera covering(Camera camera, double frame_aspect, double aspect) {
  camera.shift *= float(std::min(frame_aspect / aspect, 1.0));
  if (aspect >= frame_aspect) return camera;
  const double wider = frame_aspect / aspect;
  camera.orthographic_height *= float(wider);
  camera.fov = float(glm::degrees(2 * std::atan(wider * std::tan(glm::radians(double(camera.fov)) / 2))));
  return camera;
}

}  // namespace raykiln
