#pragma once

#include <memory>
#include <optional>
#include <string>

#include "scene/animated_value.h"
#include "scene/animation.h"
#include "scene/blackbody.h"
#include "scene/id.h"
#include "scene/image.h"

namespace raykiln {

enum class LightType { sun, point, spot, rect };

/// How a lamp's intensity varies with direction, up to 1.
struct LightProfile {
  /// Rows go from the light's direction to its opposite, and columns once around that.
  static constexpr int rows = 361, columns = 72;

  std::vector<float> values;
  double mean = 0;  ///< Over the sphere.
};

struct Light {
  std::string name;
  LightType type = LightType::sun;
  dvec3 position{0, 3, 0};
  vec3 direction{0, -1, 0};  ///< The way the light travels; of any length but 0.
  vec3 color{1};
  float intensity = 3;       ///< Sun: irradiance. Point and spot: irradiance at distance 1. Rect: radiance.
  float angle = 0;           ///< Degrees from edge to edge: the sun's disc, or a spot's cone.
  float blend = 0.15f;       ///< The outer share of a spot's angle, over which it fades.
  float radius = 0;          ///< Point and spot.
  float range = 0;           ///< Point and spot: the distance at which the light has faded out. 0 is none.
  vec2 size{1};              ///< Rect. Its first side is level, and along X where it faces up or down.
  uint32_t place = no_node;  ///< The animated node of its model that it rides on.
  std::vector<AnimatedValue<Light>> animated;  ///< A light with any has a place too.
  Id id = 0;
  float temperature = white_temperature;
  float rotation = 0;                           ///< Degrees about its direction.
  std::shared_ptr<const LightProfile> profile;  ///< Point and spot.
  std::optional<bool> camera_visible;
  std::string group;

  bool is_seen_by_camera() const {
    return camera_visible.value_or(type == LightType::sun || type == LightType::rect);
  }
  /// `color` at its temperature.
  vec3 tinted_color() const {
    const vec3 tinted = color * temperature_tint(temperature);
    return luminance(tinted) > 0 ? tinted * (luminance(color) / luminance(tinted)) : tinted;
  }

  bool operator==(const Light&) const = default;
};

/// Light from infinitely far away: `color` * `intensity`, times the map where there is one.
struct Environment {
  vec3 color{1};
  /// Latitude and longitude. Row 0 is +Y; the middle column faces +X, and three quarters across faces +Z.
  std::shared_ptr<const FloatImage> map;
  float intensity = 1;
  float rotation = 0;  ///< Degrees, counter-clockwise about +Y as seen from above.

  bool operator==(const Environment&) const = default;
};

}  // namespace raykiln
