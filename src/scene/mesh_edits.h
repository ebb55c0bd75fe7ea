#pragma once

#include "scene/mesh.h"

namespace raykiln {

// For splitting and smoothing, vertices at the same position count as one, and the mesh must have no rig.

/// Its connected parts, in the order of their first triangles; none if it is all of one piece. Throws if
/// there are more than `most`.
std::vector<Mesh> connected_parts(const Mesh& mesh, size_t most);

/// Gives normals to the flat-shaded corners: the mean of the faces there that bend from its own by at most
/// this angle.
Mesh smoothed(const Mesh& mesh, float degrees);

/// The axis about which the mesh is most nearly round, as a bottle is. Y wins where none clearly is.
int axis_of_revolution(const Mesh& mesh);

}  // namespace raykiln
