#pragma once

#include "scene/scene.h"

namespace raykiln {

/// How a list of objects, materials or lights has changed. Items are matched by their ids.
class ListDiff {
 public:
  static constexpr uint32_t none = UINT32_MAX;

  std::vector<uint32_t> added, changed;  ///< Indices into the later list.
  std::vector<uint32_t> removed;         ///< Indices into the earlier list.

  ListDiff() = default;
  template <class Item>
  ListDiff(const std::vector<Item>& before, const std::vector<Item>& after);

  /// Where an item of the later list was in the earlier one, or `none`.
  uint32_t earlier_index(uint32_t index) const { return earlier_.empty() ? index : earlier_[index]; }
  /// Whether the two lists hold the same ids in the same order.
  bool keeps_indices() const { return earlier_.empty() && removed.empty(); }
  bool any() const { return !keeps_indices() || !changed.empty(); }

 private:
  std::vector<uint32_t> earlier_;
};

/// What differs between two scenes. Everything that keeps work from one scene to the next goes by this.
struct SceneDiff {
  /// No change.
  SceneDiff() = default;
  SceneDiff(const Scene& before, const Scene& after);

  ListDiff objects, materials, lights;
  bool only_animates_objects =
      true;               ///< Each changed object is one that a clip moves, with its mesh as it was.
  bool emitters = false;  ///< An emissive material, an object that has one, or a shadow catcher.
  bool environment = false;
  bool environment_map = false;
  bool bounds = false;
  bool transparency = false;
  bool backdrop = false;  ///< As glass shows it.
  bool decals = false;
  bool light_layers = false;
  bool integrator = false;   ///< Bounces, seed or clamp.
  bool motion_blur = false;  ///< The interval that it spans.
  bool kernel = false;
  bool camera = false;
  bool size = false;
  bool sample_count = false;

  /// Whether the light sampler's tables are outdated.
  bool changes_light_sources() const {
    return lights.any() || emitters || environment || bounds || transparency;
  }
  /// Whether the light along any ray may differ, so that earlier samples are worthless from every view.
  bool changes_radiance() const {
    return objects.any() || materials.any() || lights.any() || environment || transparency || integrator ||
           motion_blur || kernel || backdrop || decals || light_layers;
  }
  /// Whether building a renderer would meet other work, or other failures.
  bool changes_structure() const {
    return !only_animates_objects || materials.any() || environment_map || kernel || transparency || decals;
  }
};

}  // namespace raykiln
