#include "io/dcc/lamp.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace raykiln::dcc {

void Lamp::set_watts(double watts) {
  const double spread = light.type == LightType::sun ? 1 : light.type == LightType::rect ? M_PI : 4 * M_PI;
  light.intensity = float(watts / spread);
}

void Lamp::set_classic_intensity(double intensity) { light.intensity = float(M_PI * intensity); }

void Lamp::set_cone(double angle, double blend) {
  light.angle = angle > 0 ? float(std::clamp(angle, 0.01, 180.0)) : 45;
  light.blend = blend > 0 ? float(std::min(blend, 1.0)) : 0;
}

bool Lamp::is_physical() const {
  return light.type == LightType::sun || (attenuation[0] == 0 && attenuation[1] == 0 && attenuation[3] == 0);
}

Light Lamp::physical_light(const WorldBox& bounds) const {
  Light result = light;
  if (light.type == LightType::sun) return result;
  const double d =
      is_physical() ? 1 : std::max(distance(light.position, bounds.centre()), length(bounds.size()) / 4);
  const auto [constant, linear, square, cubic] = attenuation;
  result.intensity *= float(d * d / (constant + d * (linear + d * (square + d * cubic))));
  if (light.type == LightType::rect) result.intensity /= light.size.x * light.size.y;
  return result;
}

bool is_modern_blender(std::string_view creator) {
  const size_t digit = creator.find_first_of("0123456789");
  // An old add-on signs as "Blender v:248".
  if (!creator.starts_with("Blender") || creator.starts_with("Blender v:") || digit == creator.npos)
    return false;
  double version = 0;
  std::from_chars(creator.data() + digit, creator.data() + creator.size(), version);
  return version >= 2.8;
}

}  // namespace raykiln::dcc
