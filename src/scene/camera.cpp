#include "scene/camera.h"

#include <glm/trigonometric.hpp>

namespace raykiln {

Camera covering(Camera camera, double frame_aspect, double aspect) {
  if (aspect >= frame_aspect) return camera;
  const double wider = frame_aspect / aspect;
  camera.orthographic_height *= float(wider);
  camera.fov = float(glm::degrees(2 * std::atan(wider * std::tan(glm::radians(double(camera.fov)) / 2))));
  return camera;
}

}  // namespace raykiln
