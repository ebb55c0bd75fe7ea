#pragma once

#include <array>
#include <string_view>

#include "core/box.h"
#include "scene/light.h"

namespace raykiln::dcc {

/// A light as a modeller describes it. At d metres along its axis, its irradiance is `light.intensity` over
/// the polynomial in d whose coefficients are `attenuation`.
struct Lamp {
  Light light;
  std::array<double, 4> attenuation{0, 0, 1, 0};

  /// From Blender's watts, or a sun's watts per square metre, to what Cycles renders.
  void set_watts(double watts);
  /// In the classic shading of Maya, 3ds Max and OpenGL, a light of 1 makes a white surface that faces it
  /// white.
  void set_classic_intensity(double intensity);
  /// In degrees, from edge to edge.
  void set_cone(double angle, double blend);

  bool is_physical() const;
  /// The light that obeys the inverse-square law, and is as bright as this one in the middle of `bounds`.
  Light physical_light(const WorldBox& bounds) const;
};

/// Whether a file's creator is Blender 2.80 or later, whose lights and materials are physical.
bool is_modern_blender(std::string_view creator);

}  // namespace raykiln::dcc
