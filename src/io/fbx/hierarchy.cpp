#include "io/fbx/hierarchy.h"

#include <algorithm>
#include <set>

namespace raykiln::fbx {
namespace {

const Entity* parent_of(const Entity& entity) {
  for (const auto& [destination, property] : entity.destinations)
    if (destination->kind == "Model" && property.empty()) return destination;
  return nullptr;
}

void read_transform(const Properties& properties, Node& node) {
  node.translation = properties.vector("Lcl Translation");
  node.rotation = properties.vector("Lcl Rotation");
  node.scale = properties.vector("Lcl Scaling", dvec3(1));
  node.rotation_offset = properties.vector("RotationOffset");
  node.rotation_pivot = properties.vector("RotationPivot");
  node.scale_offset = properties.vector("ScalingOffset");
  node.scale_pivot = properties.vector("ScalingPivot");
  if (properties.number("RotationActive", 1) == 0 || properties.number("RotationSpaceForLimitOnly") != 0)
    return;
  node.pre_rotation = euler_rotation(properties.vector("PreRotation"));
  node.post_rotation = inverse(euler_rotation(properties.vector("PostRotation")));
  node.rotation_order = int(properties.integer("RotationOrder"));
}

NodeState without_scale(const NodeState& state) { return {state.translation, state.rotation}; }

}  // namespace

Hierarchy::Hierarchy(const Document& document, dcc::SceneGraph& graph)
    : graph_(graph), root_(document.root_transform()) {
  add_nodes(document);
  place_nodes();
}

void Hierarchy::add_nodes(const Document& document) {
  std::unordered_map<const Entity*, std::vector<const Entity*>> children;
  size_t count = 0;
  for (const Entity& entity : document.entities()) {
    if (entity.kind != "Model") continue;
    children[parent_of(entity)].push_back(&entity);
    ++count;
  }
  const auto add_children = [&](const auto& self, const Entity* entity, uint32_t parent,
                                size_t depth) -> void {
    const auto found = children.find(entity);
    if (found == children.end()) return;
    if (depth > limits::node_depth) throw Error("its nodes are nested more than {} deep", limits::node_depth);
    for (const Entity* child : found->second) {
      add_node(*child, parent, document);
      self(self, child, uint32_t(nodes_.size() - 1), depth + 1);
    }
  };
  add_children(add_children, nullptr, no_node, 1);
  if (nodes_.size() < count) throw Error("its nodes form a loop");

  // The first child of a level-of-detail group is the finest.
  for (const Node& group : nodes_)
    if (group.entity->subkind == "LodGroup")
      for (size_t i = 1; i < group.children.size(); ++i) nodes_[group.children[i]].is_shown = false;
}

void Hierarchy::add_node(const Entity& entity, uint32_t parent, const Document& document) {
  const Properties& properties = entity.properties;
  Node node{&entity, parent};
  read_transform(properties, node);
  node.is_shown = properties.number("Show", 1) != 0;
  node.visibility = properties.number("Visibility", 1);
  if (parent != no_node) {
    constexpr int64_t scales_by_axis = 0, plain = 1, ignores_scale = 2;
    const int64_t type = properties.integer("InheritType", plain);
    node.skips_parent_scale = type == scales_by_axis || type == ignores_scale;
    if (node.skips_parent_scale)
      node.scale_source = type == scales_by_axis ? parent : nodes_[parent].scale_source;
    // Blender hides each object by itself, whatever it writes here.
    node.inherits_visibility =
        properties.number("Visibility Inheritance", 1) != 0 && !document.is_from_blender();
    nodes_[parent].children.push_back(uint32_t(nodes_.size()));
  }
  indices_[&entity] = uint32_t(nodes_.size());
  nodes_.push_back(std::move(node));
}

void Hierarchy::place_nodes() {
  const uint32_t root = graph_.add_node(no_node, {.matrix = root_});
  for (uint32_t i = 0; i < nodes_.size(); ++i) {
    Node& node = nodes_[i];
    const Node* parent = node.parent == no_node ? nullptr : &nodes_[node.parent];
    node.visible = node.is_shown && node.visibility > 0 && (!node.inherits_visibility || parent->visible);
    const uint32_t above = !parent ? root : node.skips_parent_scale ? parent->unscaled_place : parent->place;
    const NodeState state = local_state(i, nullptr, 0);
    if (std::ranges::any_of(node.children,
                            [&](uint32_t child) { return nodes_[child].skips_parent_scale; })) {
      node.unscaled_place = graph_.add_node(above, without_scale(state));
      node.place = graph_.add_node(node.unscaled_place, {.scale = state.scale});
    } else {
      node.unscaled_place = node.place = graph_.add_node(above, state);
    }
  }
}

uint32_t Hierarchy::index_of(const Entity* entity) const {
  const auto found = indices_.find(entity);
  return found == indices_.end() ? no_node : found->second;
}

dvec3 Hierarchy::inherited_scale(uint32_t index, const Take* take, double time) const {
  dvec3 scale(1);
  for (; index != no_node; index = nodes_[index].scale_source) {
    const Channel* channel = take ? take->find(nodes_[index].entity, "Lcl Scaling") : nullptr;
    graph_.budget.spend(channel ? channel->layers.size() : 1);
    scale *= channel ? channel->value_at(time, nodes_[index].scale, true) : nodes_[index].scale;
  }
  return scale;
}

NodeState Hierarchy::local_state(uint32_t index, const Take* take, double time) const {
  const Node& node = nodes_[index];
  const auto channel = [&](std::string_view property) {
    const Channel* found = take ? take->find(node.entity, property) : nullptr;
    if (found) graph_.budget.spend(found->layers.size());
    return found;
  };
  const Channel *moves = channel("Lcl Translation"), *turns = channel("Lcl Rotation"),
                *grows = channel("Lcl Scaling");
  const dvec3 scale = grows ? grows->value_at(time, node.scale, true) : node.scale;
  const glm::dquat rotation = node.pre_rotation *
                              (turns ? turns->rotation_at(time, node.rotation, node.rotation_order)
                                     : euler_rotation(node.rotation, node.rotation_order)) *
                              node.post_rotation;
  // Offsets and pivots only add to the translation.
  dvec3 translation = (moves ? moves->value_at(time, node.translation) : node.translation) +
                      node.rotation_offset + node.rotation_pivot +
                      rotation * (node.scale_offset + node.scale_pivot * (1.0 - scale) - node.rotation_pivot);
  if (node.skips_parent_scale) translation *= inherited_scale(node.parent, take, time);
  return {translation, dcc::to_vector(rotation), scale * inherited_scale(node.scale_source, take, time)};
}

dmat4 Hierarchy::world(uint32_t index, const Take* take, double time) const {
  dmat4 matrix(1);
  for (bool skips_scale = false; index != no_node; index = nodes_[index].parent) {
    graph_.budget.spend(8);
    const NodeState state = local_state(index, take, time);
    matrix = (skips_scale ? without_scale(state) : state).transform() * matrix;
    skips_scale = nodes_[index].skips_parent_scale;
  }
  return root_ * matrix;
}

bool Hierarchy::is_visible(uint32_t index, const Take& take, double time) const {
  const Node& node = nodes_[index];
  const Channel* channel = take.find(node.entity, "Visibility");
  graph_.budget.spend(channel ? channel->layers.size() : 1);
  return node.is_shown &&
         (channel ? channel->value_at(time, dvec3(node.visibility)).x : node.visibility) > 0 &&
         (!node.inherits_visibility || is_visible(node.parent, take, time));
}

bool Hierarchy::add_channel_times(uint32_t index, const Take& take, std::string_view property,
                                  std::vector<double>& times) const {
  const Channel* channel = take.find(nodes_[index].entity, property);
  graph_.budget.spend(1);
  if (channel) channel->add_times(times, graph_.budget);
  return channel != nullptr;
}

bool Hierarchy::add_local_times(uint32_t index, const Take& take, std::vector<double>& times) const {
  bool is_animated = false;
  for (const std::string_view property : transform_properties)
    is_animated |= add_channel_times(index, take, property, times);
  if (nodes_[index].skips_parent_scale)
    for (uint32_t above = nodes_[index].parent; above != no_node; above = nodes_[above].scale_source)
      is_animated |= add_channel_times(above, take, "Lcl Scaling", times);
  return is_animated;
}

bool Hierarchy::add_world_times(uint32_t index, const Take& take, std::vector<double>& times) const {
  bool is_animated = false;
  for (; index != no_node; index = nodes_[index].parent)
    for (const std::string_view property : transform_properties)
      is_animated |= add_channel_times(index, take, property, times);
  return is_animated;
}

bool Hierarchy::add_visibility_times(uint32_t index, const Take& take, std::vector<double>& times) const {
  const bool is_animated = add_channel_times(index, take, "Visibility", times);
  return (nodes_[index].inherits_visibility && add_visibility_times(nodes_[index].parent, take, times)) ||
         is_animated;
}

std::vector<dcc::Motion> Hierarchy::motions(const Take& take) const {
  std::set<uint32_t> candidates;
  for (const auto& [target, channel] : take.channels)
    if (const uint32_t index = index_of(target.first); index != no_node) candidates.insert(index);
  std::vector<dcc::Motion> motions;
  // Children come after their parents, so the loop reaches those that it adds.
  for (const uint32_t index : candidates) {
    const Node& node = nodes_[index];
    std::vector<double> times;
    if (!add_local_times(index, take, times)) continue;
    graph_.budget.spend(node.children.size());
    for (const uint32_t child : node.children)
      if (nodes_[child].skips_parent_scale) candidates.insert(child);
    const auto state_at = [this, index, &take](double time) { return local_state(index, &take, time); };
    if (node.place == node.unscaled_place) {
      motions.push_back({node.place, std::move(times), state_at});
      continue;
    }
    motions.push_back(
        {node.unscaled_place, std::move(times), [=](double time) { return without_scale(state_at(time)); }});
    dcc::Motion& growth =
        motions.emplace_back(dcc::Motion{node.place, {}, [this, index, &take](double time) {
                                           return NodeState{.scale = inherited_scale(index, &take, time)};
                                         }});
    for (uint32_t source = index; source != no_node; source = nodes_[source].scale_source)
      add_channel_times(source, take, "Lcl Scaling", growth.times);
  }
  return motions;
}

}  // namespace raykiln::fbx
