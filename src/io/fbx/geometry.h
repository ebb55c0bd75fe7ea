#pragma once

#include "io/dcc/scene_graph.h"
#include "io/fbx/document.h"

namespace raykiln::fbx {

/// One slider, which passes through its morph targets in turn.
struct BlendChannel {
  const Entity* entity = nullptr;
  double percent = 0;  ///< At rest.
  /// The percentage at which each target is whole, in rising order. At 0 there is one whose target is
  /// `no_index`.
  std::vector<std::pair<double, uint32_t>> stops;

  void set_weights(double at_percent, std::vector<float>& weights) const;
};

struct Geometry {
  dcc::CornerMesh mesh;
  std::vector<int32_t> slot_materials;  ///< For each slot, an index into the materials of a node.
  std::vector<std::string> uv_names;

  dcc::Deformers deformers;
  std::vector<const Entity*> joints;
  std::vector<dmat4> inverse_binds;
  std::vector<BlendChannel> blend_channels;

  std::vector<float> rest_weights() const;
};

/// `name` is for messages. Safe from any thread.
Geometry read_geometry(const Entity& entity, const std::string& name, dcc::SceneGraph& graph);
void read_deformers(const Entity& entity, const std::string& name, dcc::SceneGraph& graph,
                    Geometry& geometry);

}  // namespace raykiln::fbx
