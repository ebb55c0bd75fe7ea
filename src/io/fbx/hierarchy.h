#pragma once

#include "io/fbx/takes.h"

namespace raykiln::fbx {

/// A Model entity, which is FBX's word for a node.
struct Node {
  const Entity* entity = nullptr;
  uint32_t parent = no_node;
  std::vector<uint32_t> children;

  dvec3 translation{0}, rotation{0}, scale{1};
  dvec3 rotation_offset{0}, rotation_pivot{0}, scale_offset{0}, scale_pivot{0};
  glm::dquat pre_rotation{1, 0, 0, 0}, post_rotation{1, 0, 0, 0};
  int rotation_order = 0;

  /// With inherit types 0 and 2, the parent's scale moves a node and does not shear it.
  bool skips_parent_scale = false;
  uint32_t scale_source = no_node;  ///< The node whose scale multiplies its own, axis by axis.

  bool is_shown = true;  ///< Whatever its Visibility.
  double visibility = 1;
  bool inherits_visibility = false;
  bool visible = true;  ///< At rest, with its ancestors taken into account.

  /// In the scene graph. They differ if a child skips this node's scale.
  uint32_t unscaled_place = 0, place = 0;
};

/// The file's nodes, parents first. It adds them to the graph.
class Hierarchy {
 public:
  Hierarchy(const Document& document, dcc::SceneGraph& graph);

  const std::vector<Node>& nodes() const { return nodes_; }
  /// `no_node` if it is no node.
  uint32_t index_of(const Entity* entity) const;

  // With no take, these are the states at rest.
  NodeState local_state(uint32_t index, const Take* take, double time) const;
  dmat4 world(uint32_t index, const Take* take, double time) const;
  bool is_visible(uint32_t index, const Take& take, double time) const;

  /// The motions of the nodes themselves. They refer to the take.
  std::vector<dcc::Motion> motions(const Take& take) const;
  /// Adds the times of the keys that move a node or its ancestors. False if there is no channel for that.
  bool add_world_times(uint32_t index, const Take& take, std::vector<double>& times) const;
  /// The same for the keys that show or hide it.
  bool add_visibility_times(uint32_t index, const Take& take, std::vector<double>& times) const;

 private:
  void add_nodes(const Document& document);
  void add_node(const Entity& entity, uint32_t parent, const Document& document);
  void place_nodes();
  /// The node's own scale, times those of its scale sources.
  dvec3 inherited_scale(uint32_t index, const Take* take, double time) const;
  bool add_channel_times(uint32_t index, const Take& take, std::string_view property,
                         std::vector<double>& times) const;
  bool add_local_times(uint32_t index, const Take& take, std::vector<double>& times) const;

  dcc::SceneGraph& graph_;
  dmat4 root_;
  std::vector<Node> nodes_;
  std::unordered_map<const Entity*, uint32_t> indices_;
};

inline constexpr std::string_view transform_properties[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

}  // namespace raykiln::fbx
