#pragma once

#include "scene/mesh.h"

namespace raykiln {

/// Measures of the triangles that share one material of a mesh.
struct Shape {
  WorldBox bounds;
  double area = 0;
  double volume = 0;     ///< About the centre of the box. Negative where the faces look inwards.
  dvec3 area_vector{0};  ///< The sum of the normals, each as long as its triangle's area.

  /// 0 for a closed surface, and 1 for a flat one.
  double openness() const { return area > 0 ? length(area_vector) / area : 0; }
};

// A mesh is measured once, and the results live as long as it does. Any thread may ask.

/// In the mesh's own space.
Shape local_shape(const Object& object, uint32_t slot);
/// In the world. The area is exact unless the object is stretched.
Shape placed_shape(const Object& object, uint32_t slot);

/// Where nearly all of the slot's surface is flat plates with parallel faces, their mean thickness in the
/// world. Otherwise 0.
float pane_thickness(const Object& object, uint32_t slot);

/// The backs of the slot's triangles that a ray in the mesh's own space meets, less the fronts.
int count_exits(const Mesh& mesh, uint32_t slot, dvec3 origin, dvec3 direction);

}  // namespace raykiln
