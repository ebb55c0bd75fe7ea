#pragma once

#include "scene/mesh.h"

namespace raykiln {

/// Grows `bounds` to the vertices of the object as it is posed and placed, if it shows. Unlike
/// `object_bounds`, this leaves no room around a mesh that is turned.
void grow_to_hold(const Object& object, WorldBox& bounds);

}  // namespace raykiln
