#include "scene/tight_bounds.h"

#include "scene/playback.h"
#include "scene/transforms.h"

namespace raykiln {

void grow_to_hold(const Object& object, WorldBox& bounds) {
  if (dmat4 transform = object.transform; !object.visible || !make_invertible(transform)) return;
  const Object posed = posed_objects({object})[0];
  const WorldBox loose = object_bounds(posed);
  // Most instances of a large scene lie within the bounds of the others.
  if (glm::min(loose.low, bounds.low) == bounds.low && glm::max(loose.high, bounds.high) == bounds.high)
    return;

  const auto axes_in = [&](int row) {
    return (object.transform[0][row] != 0) + (object.transform[1][row] != 0) +
           (object.transform[2][row] != 0);
  };
  if (axes_in(0) == 1 && axes_in(1) == 1 && axes_in(2) == 1) return bounds.grow(loose);
  for (const vec3 position : posed.mesh->positions) bounds.grow(transform_point(object.transform, position));
}

}  // namespace raykiln
