#pragma once

#include <array>

#include "document/assembler.h"
#include "render/denoise/inspector.h"

// What can be selected is a section: a model, an object, a material, a decal, a light or the ground.
namespace raykiln::viewer {

bool is_in_scene(const Assembly& assembly, const SectionId& item);
const PlacedModel* find_model(const Assembly& assembly, const std::string& name);
const PlacedLight* find_light(const Assembly& assembly, const SectionId& item);
const Material* find_material(const Scene& scene, const std::string& name);

/// Also one that no object uses.
const Material* find_material(const Assembly& assembly, const std::string& name);
const PlacedDecal* find_decal(const Assembly& assembly, const SectionId& item);

/// The indices of the objects that are the item, belong to it, or are made of it.
std::vector<size_t> objects_of(const Assembly& assembly, const SectionId& item);
/// What to outline.
SelectionMask selection_mask_of(const Assembly& assembly, const SectionId& item);

/// Where an item is, and the ways in which it can be changed.
struct Placement {
  SectionId item;
  dvec3 pivot{0};
  std::array<dvec3, 3> scale_axes{};
  bool can_move = true, can_turn = true, can_scale = true;

  Section section;     ///< As it was when this was made.
  dmat4 parent{1};     ///< From the space of the section's values to the world.
  dvec3 position{0};   ///< Of a light or a decal, in its section's space.
  dvec3 direction{0};  ///< The same.
};

std::optional<Placement> placement_of(const Assembly& assembly, const SceneDescription& description,
                                      const SectionId& item);

// Each gives the item's section after one change, in the world's space and about the pivot.
Section moved_by(const Placement& placement, dvec3 shift);
Section turned_by(const Placement& placement, dvec3 axis, double radians);
/// Along `scale_axes`.
Section scaled_by(const Placement& placement, dvec3 factors);

}  // namespace raykiln::viewer
