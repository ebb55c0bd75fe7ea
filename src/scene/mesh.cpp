#include "scene/mesh.h"

namespace raykiln {

WorldBox loose_bounds(const Object& object) {
  WorldBox box;
  for (int corner = 0; corner < 8; ++corner)
    box.grow(dvec3(object.transform * dvec4(object.mesh->bounds.corner(corner), 1)));
  return box;
}

}  // namespace raykiln
