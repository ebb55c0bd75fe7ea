#pragma once

#include "document/assembler.h"

// Reading and moving the cage of a subdivided object.
namespace raykiln::viewer {

/// In the world, with the object's offsets and pose.
std::vector<dvec3> cage_points(const Object& object);

/// The object's `vertex_offsets` once the point has gone by `shift` in the world. No shift drops its offset.
Numbers moved_cage_point(const Object& object, uint32_t point, std::optional<dvec3> shift);

}  // namespace raykiln::viewer
