#include "io/gltf/cameras_and_lights.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "core/error.h"

namespace raykiln::gltf {

float field_of_view(double radians) { return float(std::clamp(glm::degrees(radians), 0.01, 179.0)); }

Camera read_camera(const Json& json, const dmat4& world) {
  Camera camera;
  camera.position = world[3];
  camera.target = camera.position - normalize(dvec3(world[2]));
  camera.up = normalize(dvec3(world[1]));
  if (json["type"].text() == "orthographic") {
    camera.orthographic_height =
        std::min(2 * std::abs(json.required("orthographic").required("ymag").number()), 1e18);
  } else if (const double fov = json["perspective"]["yfov"].number(); fov > 0) {
    camera.fov = field_of_view(fov);
  }
  return camera;
}

bool clips_bounds(const Json& json, const dmat4& world, const WorldBox& bounds) {
  // Nearly every camera has a near plane just before it, which is not meant to cut anything.
  constexpr double least_section = 0.05;
  const Json planes = json[json["type"].text() == "orthographic" ? "orthographic" : "perspective"];
  double nearest = INFINITY, farthest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const double depth = dot(dvec3(world[3]) - bounds.corner(corner), normalize(dvec3(world[2])));
    nearest = std::min(nearest, std::max(depth, 0.0));
    farthest = std::max(farthest, depth);
  }
  return farthest > planes["zfar"].number(INFINITY) ||
         planes["znear"].number() - nearest > least_section * length(bounds.size());
}

SpotCone spot_cone(double inner_radians, double outer_radians) {
  const double outer = std::clamp(outer_radians, 1e-4, M_PI / 2);
  return {float(2 * glm::degrees(outer)), float(std::clamp(1 - inner_radians / outer, 0.0, 1.0))};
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
    const SpotCone cone =
        spot_cone(json["spot"]["innerConeAngle"].number(), json["spot"]["outerConeAngle"].number(M_PI / 4));
    light.angle = cone.angle;
    light.blend = cone.blend;
  }
  return light;
}

}  // namespace raykiln::gltf
