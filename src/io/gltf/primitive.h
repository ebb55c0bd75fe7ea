#pragma once

#include "io/gltf/materials.h"

namespace raykiln::gltf {

/// What a node does to its mesh.
struct NodeDeformation {
  std::vector<float> weights;
  bool morphs = false;  ///< The weights change, so the targets go into the rig, and not into the mesh.
  size_t joints = 0;    ///< In its skin.

  bool needs_rig() const { return morphs || joints > 0; }
};

struct Primitive {
  Mesh mesh;
  Rig rig;  ///< Only its lists, and those only if the shaping needs them.
};

/// False for points and lines.
bool has_triangles(const Json& primitive);

bool morphs_uvs_or_colors(const Json& primitive);

/// How many triangles it will have at most, without reading them.
size_t count_triangles(const Json& primitive);

Primitive read_primitive(const Document& document, const Json& primitive, const UvSets& uv_sets,
                         const NodeDeformation& deformation);

}  // namespace raykiln::gltf
