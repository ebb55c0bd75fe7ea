#pragma once

#include "io/gltf/document.h"
#include "scene/animation.h"

namespace raykiln::gltf {

struct PlacedNode {
  size_t index;
  dmat4 world;
  uint32_t parent;  ///< Among the placed nodes, or `no_node`.
  bool visible;     ///< At rest. An ancestor may hide it too.
};

/// Its transform and visibility.
NodeState read_node_state(const Json& node);

/// The nodes that no other holds. Throws if nodes form a loop.
std::vector<size_t> root_nodes(const Json& nodes);

/// The trees under `roots`, parents first.
std::vector<PlacedNode> place_nodes(const Json& nodes, const std::vector<size_t>& roots);

/// The transforms, within the node, that an EXT_mesh_gpu_instancing object gives.
std::vector<dmat4> instance_transforms(const Document& document, const Json& instancing);

}  // namespace raykiln::gltf
