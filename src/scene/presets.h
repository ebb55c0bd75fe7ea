#pragma once

#include <span>
#include <string_view>

#include "scene/material.h"

namespace raykiln {

/// A material of the library.
struct Preset {
  std::string_view name, family;
  /// Its lengths are shares of an object's size, so that it suits a model in any unit.
  Material values;
  /// Gives it its textures, if it has any.
  void (*add_maps)(Material&) = nullptr;
  std::string_view shader;  ///< Its file in kernels/examples/shaders, if it has one.

  /// For an object of these extents.
  Material material_for(dvec3 extents) const;
};

/// By family.
std::span<const Preset> presets();
/// The name must be one of theirs.
const Preset& preset_named(std::string_view name);

}  // namespace raykiln
