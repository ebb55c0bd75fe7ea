#include "io/collada/cameras_and_lights.h"

#include <cmath>

namespace raykiln::collada {
namespace {

/// Blender's own settings, which say more than the common ones.
void read_blender_lamp(Element element, const Document& document, dcc::Lamp& lamp) {
  const auto setting = [&](const char* name, double absent) {
    return document.number(find_extra(element, name), absent);
  };
  constexpr double area_type = 4;
  if (setting("type", 0) == area_type) {
    const double width = setting("area_size", 1), shape = setting("area_shape", 0);
    lamp.light.type = LightType::rect;
    lamp.light.size = {width, shape == 0 || shape == 4 ? width : setting("area_sizey", 1)};
  } else if (lamp.light.type != LightType::sun) {
    lamp.light.radius = std::max(0.0f, float(setting("radius", 0)));
  }
  // The common colour is multiplied by the watts.
  const float watts = max_component(lamp.light.color);
  lamp.light.color /= watts;
  lamp.set_watts(watts);
}

}  // namespace

void add_camera(Element element, const std::string& name, uint32_t node, const Document& document,
                dcc::SceneGraph& graph) {
  const Element optics = element.child("optics").child("technique_common");
  const Element lens =
      optics.child("orthographic") ? optics.child("orthographic") : optics.child("perspective");
  if (!lens) return;
  const auto value = [&](const char* key, double absent) { return document.number(lens.child(key), absent); };
  const double aspect = value("aspect_ratio", 16.0 / 9);
  Camera camera{.name = name};
  if (name_of(lens) == "orthographic") {
    camera.orthographic_height =
        float(2 * value("ymag", value("xmag", 1) / aspect) * length(dvec3(graph.world(node)[1])));
  } else {
    const double half_width = std::tan(glm::radians(value("xfov", 0)) / 2);
    camera.fov = float(value("yfov", 2 * glm::degrees(std::atan(half_width / aspect))));
  }
  if (document.number(find_extra(element, "shiftx"), 0) != 0 ||
      document.number(find_extra(element, "shifty"), 0) != 0)
    graph.warn_of("lens shift is not read, of the cameras", name);
  graph.add_camera(std::move(camera), node);
}

void add_light(Element element, const std::string& name, uint32_t node, const Document& document,
               dcc::SceneGraph& graph) {
  const Element kind =
      element.child("technique_common").find_child([](Element child) { return child.child("color"); });
  const std::vector<double> color = document.numbers(kind.child("color"));
  if (color.size() < 3 || color[0] + color[1] + color[2] == 0) return;
  if (name_of(kind) == "ambient") return graph.builder.warn("ambient light is left out");
  const auto value = [&](const char* key, double absent) { return document.number(kind.child(key), absent); };

  dcc::Lamp lamp{{.name = name, .type = LightType::point, .color = vec3(color[0], color[1], color[2])}};
  if (name_of(kind) == "directional") lamp.light.type = LightType::sun;
  if (name_of(kind) == "spot") {
    lamp.light.type = LightType::spot;
    lamp.set_cone(value("falloff_angle", 180), value("falloff_exponent", 0));
  }
  if (document.is_from_modern_blender()) {
    read_blender_lamp(element, document, lamp);
  } else {
    lamp.set_classic_intensity(document.number(find_extra(element, "intensity"),
                                               document.number(find_extra(element, "multiplier"), 1)));
    const double unit = document.metres_per_unit();
    lamp.attenuation = {value("constant_attenuation", 1), value("linear_attenuation", 0) / unit,
                        value("quadratic_attenuation", 0) / (unit * unit), 0};
    if (lamp.attenuation == decltype(lamp.attenuation){}) lamp.attenuation[0] = 1;
  }
  graph.add_lamp(std::move(lamp), node);
}

}  // namespace raykiln::collada
