#pragma once

#include <map>
#include <optional>
#include <set>

#include "io/gltf/animated_properties.h"
#include "io/gltf/json.h"

namespace raykiln::gltf {

/// Resolves the JSON pointers of KHR_animation_pointer, and notes which items they animate.
class Pointers {
 public:
  explicit Pointers(const Json& root) : root_(root) {}

  /// A track with no keys yet, or nothing if the property is not played.
  std::optional<Track> track_for(const Json& pointer, Animation& animation);

  /// The animated values of each item, by its index in the file.
  template <class Item>
  using ValuesByIndex = std::map<size_t, std::vector<AnimatedValue<Item>>>;
  ValuesByIndex<Material> materials;
  ValuesByIndex<Light> lights;
  ValuesByIndex<Camera> cameras;
  std::set<std::string> unknown;  ///< The pointers that were not understood.

 private:
  template <class Item>
  std::optional<Track> property_track(const Json& owner, std::string_view owner_path, std::string_view path,
                                      std::span<const PropertyGroup<Item>> groups,
                                      std::vector<AnimatedValue<Item>>& values, Animation& animation);

  Json root_;
  /// Where the numbers of a group start, by the path of its first property.
  std::map<std::string, uint32_t> firsts_;
};

}  // namespace raykiln::gltf
