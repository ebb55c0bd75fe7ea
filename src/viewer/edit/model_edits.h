#pragma once

#include "viewer/edit/workspace.h"

namespace raykiln::viewer {

// An `item` is a model or an object. Those that add something return it.

/// That id or, if a section or a model's light has it, the first free one of `NAME_2` and so on.
SectionId free_id(const Workspace& workspace, const SectionId& wanted);

/// At a size that suits the scene: a plane under the models, a backdrop behind them, and others beside them.
SectionId add_shape(Workspace& workspace, BasicShape shape);
/// Also of a light or a decal. A copy of an object is a model with that `part`.
SectionId duplicate(Workspace& workspace, const SectionId& item);
/// Removes a model with its decals, a light, a decal, or a material that nothing uses.
void remove_item(Workspace& workspace, const SectionId& item);

void drop_to_ground(Workspace& workspace, const SectionId& item);
/// Turns it onto its likeliest base, or onto the next if it stands there already.
void stand_upright(Workspace& workspace, const SectionId& item);

/// A point of an object's surface, in the world.
struct SurfacePoint {
  size_t object = 0;
  dvec3 position{0}, normal{0};
  /// What takes those two to where they would be if the mesh were in its rest pose.
  dvec3 rest_shift{0}, rest_turn{0};
};

SectionId add_decal(Workspace& workspace, const Path& image, const SurfacePoint& point);
/// Puts it there, upright, and fixes it to that object.
void place_decal(Workspace& workspace, const SectionId& decal, const SurfacePoint& posed);

}  // namespace raykiln::viewer
