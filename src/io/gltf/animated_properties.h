#pragma once

#include <span>
#include <string>

#include "scene/model.h"

// The properties of materials, lights and cameras that KHR_animation_pointer can name.
namespace raykiln::gltf {

struct Property {
  std::string path;          ///< Within its material, light or camera.
  std::vector<double> rest;  ///< Its numbers where the file gives none.
};

/// Properties whose numbers, one after the other, make some values of an item.
template <class Item>
struct PropertyGroup {
  std::vector<Property> properties;
  std::vector<AnimatedValue<Item>> values;
};

std::span<const PropertyGroup<Material>> material_properties();
std::span<const PropertyGroup<Light>> light_properties();
std::span<const PropertyGroup<Camera>> camera_properties();

}  // namespace raykiln::gltf
