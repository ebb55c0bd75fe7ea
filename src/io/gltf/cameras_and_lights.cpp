#include "io/gltf/cameras_and_lights.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "core/error.h"

namespace raykiln::gltf {

Camera read_camera(const Json& json, const dmat4& world) {
  Camera camera;
  camera.position = world[3];
  camera.target = camera.position - normalize(dvec3(world[2]));
  camera.up = normalize(dvec3(world[1]));
  if (json["type"].text() == "orthographic") {
    camera.orthographic_height =
        std::min(2 * std::abs(json.required("orthographic").required("ymag").number()), 1e18);
  } else if (const double fov = glm::degrees(json["perspective"]["yfov"].number()); fov > 0) {
    camera.fov = std::clamp(fov, 0.01, 179.0);
  }
  return camera;
}

Light read_light(const Json& json, const dmat4& world) {
  const std::string_view type = json.required("type").text();
  if (type != "directional" && type != "point" && type != "spot")
    json["type"].fail(fmt::format("\"{}\" is not directional, point or spot", type));
  Light light;
  light.type = type == "directional" ? LightType::sun : type == "point" ? LightType::point : LightType::spot;
  light.position = world[3];
  if (light.type != LightType::point) light.direction = -normalize(dvec3(world[2]));
  light.color = json["color"].vector(vec3(1));
  // glTF counts one unit of emission as one candela a square metre, so lux and candela carry over as they
  // are.
  light.intensity = json["intensity"].number(1);
  if (light.type != LightType::sun) light.range = std::clamp(json["range"].number(), 0.0, 1e18);
  if (light.type == LightType::spot) {
    const double outer = std::clamp(json["spot"]["outerConeAngle"].number(M_PI / 4), 1e-4, M_PI / 2);
    light.angle = 2 * glm::degrees(outer);
    light.blend = std::clamp(1 - json["spot"]["innerConeAngle"].number() / outer, 0.0, 1.0);
  }
  return light;
}

}  // namespace raykiln::gltf
