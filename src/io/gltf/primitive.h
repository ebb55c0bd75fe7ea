#pragma once

#include "io/gltf/materials.h"

namespace raykiln::gltf {

/// How a mesh is deformed.
struct Pose {
  std::vector<double> morph_weights;
  std::vector<dmat4> joints;  ///< From the mesh's space to the object's. Empty: no skin.
};

/// False for points and lines.
bool has_triangles(const Json& primitive);

Mesh read_primitive(const Document& document, const Json& primitive, const UvSets& uv_sets, const Pose& pose);

}  // namespace raykiln::gltf
