#include "scene/blackbody.h"

#include <cmath>

namespace raykiln {
namespace {

/// The CIE 1931 observer, as fitted by Wyman, Sloan and Shirley (2013).
dvec3 observer_at(double nanometres) {
  const auto lobe = [&](double peak, double below, double above) {
    return std::exp(-0.5 * std::pow((nanometres - peak) / (nanometres < peak ? below : above), 2));
  };
  return {1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
          0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
          1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8)};
}

dvec3 blackbody_rgb(double kelvin) {
  constexpr double second_radiation_constant = 1.4388e7;
  dvec3 xyz(0);
  for (int nanometres = 380; nanometres <= 780; nanometres += 10)
    xyz += observer_at(nanometres) /
           (std::pow(nanometres, 5) * std::expm1(second_radiation_constant / (nanometres * kelvin)));
  return {dot(xyz, {3.2406, -1.5372, -0.4986}), dot(xyz, {-0.9689, 1.8758, 0.0415}),
          dot(xyz, {0.0557, -0.2040, 1.0570})};
}

}  // namespace

vec3 temperature_tint(float kelvin) {
  if (kelvin == white_temperature) return vec3(1);
  const vec3 tint = glm::max(blackbody_rgb(kelvin) / blackbody_rgb(white_temperature), 0.0);
  return tint / luminance(tint);
}

}  // namespace raykiln
