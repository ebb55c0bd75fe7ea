#include "io/fbx/cameras_and_lights.h"

#include <algorithm>
#include <cmath>

namespace raykiln::fbx {
namespace {

/// Width over height, of the picture that the author rendered.
double picture_aspect(const Properties& properties, double film_aspect) {
  constexpr int64_t fixed_width = 3, fixed_height = 4;
  const double width = properties.number("AspectWidth"), height = properties.number("AspectHeight");
  const int64_t mode = properties.integer("AspectRatioMode");
  if (!(width > 0 && height > 0)) return film_aspect;
  return mode == fixed_width ? 1 / height : mode == fixed_height ? width : width / height;
}

/// Whether the film's width spans the picture, and not its height.
bool fits_width(const Properties& properties, double aspect, double film_aspect) {
  constexpr int64_t horizontal = 2, fill = 3, overscan = 4;
  const int64_t fit = properties.integer("GateFit");
  return fit == horizontal || (fit == fill && aspect > film_aspect) ||
         (fit == overscan && aspect < film_aspect);
}

}  // namespace

Camera read_camera(const Entity& attribute, const std::string& name, const dmat4& world,
                   const Document& document, dcc::SceneGraph& graph) {
  const Properties& properties = attribute.properties;
  const dvec2 film(properties.number("FilmWidth", 0.816), properties.number("FilmHeight", 0.612));
  const double aspect = picture_aspect(properties, film.x / film.y);
  const bool by_width = fits_width(properties, aspect, film.x / film.y);
  const auto degrees_of = [](double half_tangent) {
    return float(2 * glm::degrees(std::atan(half_tangent)));
  };

  Camera camera{.name = name};
  constexpr int64_t both_angles = 0, horizontal_angle = 1, vertical_angle = 2;
  constexpr double millimetres_per_inch = 25.4;
  const int64_t mode = properties.integer("ApertureMode", vertical_angle);
  if (mode == both_angles)
    camera.fov = float(properties.number("FieldOfViewY"));
  else if (mode == horizontal_angle)
    camera.fov = degrees_of(std::tan(glm::radians(properties.number("FieldOfView")) / 2) / aspect);
  else if (mode == vertical_angle)
    camera.fov = float(properties.number("FieldOfView"));
  else
    camera.fov = degrees_of((by_width ? film.x / aspect : film.y) * millimetres_per_inch / 2 /
                            properties.number("FocalLength", 35));

  if (properties.integer("CameraProjectionType") == 1) {
    constexpr double autodesk_zoom_unit = 30;
    const double unit = document.is_from_blender() ? length(dvec3(world[1]))
                                                   : autodesk_zoom_unit * document.metres_per_unit();
    camera.orthographic_height = float(properties.number("OrthoZoom", 1) * unit / (by_width ? aspect : 1));
  }
  if (properties.number("FilmOffsetX") != 0 || properties.number("FilmOffsetY") != 0 ||
      properties.number("Roll") != 0 || properties.number("UseDepthOfField") != 0)
    graph.warn_of("lens shift, roll and depth of field are not read, of the cameras", name);
  return camera;
}

dcc::Lamp read_lamp(const Entity& attribute, const std::string& name, const dmat4& world,
                    const Document& document, dcc::SceneGraph& graph) {
  const Properties& properties = attribute.properties;
  constexpr int64_t directional = 1, spot = 2, area = 3, volume = 4;
  const int64_t type = properties.integer("LightType");
  dcc::Lamp lamp{{.name = name, .type = LightType::point, .color = properties.vector("Color", dvec3(1))}};
  if (type == directional) lamp.light.type = LightType::sun;
  if (type == spot) {
    lamp.light.type = LightType::spot;
    const double outer = properties.number("OuterAngle", properties.number("Cone angle", 45));
    const double inner = properties.number("InnerAngle", properties.number("HotSpot"));
    // Maya writes a penumbra that narrows the cone as an outer angle below the inner one.
    lamp.set_cone(std::max(inner, outer), 1 - std::min(inner, outer) / std::max(inner, outer));
  }
  if (type == area) {
    lamp.light.type = LightType::rect;
    // The file has no size but the node's scale. These are the programs' defaults.
    lamp.light.size =
        dvec2(length(dvec3(world[0])), length(dvec3(world[2]))) * (document.is_from_blender() ? 1.0 : 2.0);
    graph.warn_of("FBX has no size for area lights, so that is guessed for", name);
  }
  if (type == volume) graph.warn_of("volume lights become point lights", name);

  const double intensity = properties.number("Intensity", 100) / 100;
  if (document.is_from_modern_blender()) {
    lamp.set_watts(intensity);
    return lamp;
  }
  lamp.set_classic_intensity(intensity);
  // Old Blender's lights are at full strength within their distance of decay.
  const auto power =
      document.is_from_blender() ? 0 : std::clamp<int64_t>(properties.integer("DecayType"), 0, 3);
  const double start = properties.number("DecayStart");
  lamp.attenuation = {};
  lamp.attenuation[power] = std::pow((start > 0 ? start : 1) * document.metres_per_unit(), -double(power));
  return lamp;
}

}  // namespace raykiln::fbx
