#include "io/gltf/nodes.h"

#include "core/error.h"
#include "io/gltf/accessor.h"
#include "io/limits.h"

namespace raykiln::gltf {
namespace {

/// Checks the tree under a node, and returns how many nodes it places.
size_t measure_tree(const Json& nodes, size_t index, size_t depth, std::vector<size_t>& sizes) {
  constexpr size_t in_progress = SIZE_MAX;
  const Json node = nodes.item(index);
  if (sizes[index] == in_progress) node.fail("the nodes form a loop: this one is its own ancestor");
  if (depth > limits::node_depth)
    node.fail(fmt::format("nodes are nested more than {} deep", limits::node_depth));
  if (sizes[index]) return sizes[index];
  sizes[index] = in_progress;
  size_t size = 1;
  for (const Json& child : node["children"].items())
    size += measure_tree(nodes, child.index_in(nodes), depth + 1, sizes);
  // Some exporters give a node several parents, so a few nodes can stand for very many.
  if (size > limits::objects) node.fail(fmt::format("it holds more than {} nodes", limits::objects));
  return sizes[index] = size;
}

void place_tree(const Json& nodes, size_t index, uint32_t parent, size_t depth,
                std::vector<PlacedNode>& placed) {
  const Json node = nodes.item(index);
  if (depth > limits::node_depth)
    node.fail(fmt::format("nodes are nested more than {} deep", limits::node_depth));
  if (placed.size() == limits::objects) throw Error("the scene has more than {} nodes", limits::objects);
  const NodeState state = read_node_state(node);
  const dmat4 local = state.transform();
  const auto place = uint32_t(placed.size());
  placed.push_back({index, parent == no_node ? local : placed[parent].world * local, parent,
                    state.visible && (parent == no_node || placed[parent].visible)});
  for (const Json& child : node["children"].items())
    place_tree(nodes, child.whole(), place, depth + 1, placed);
}

}  // namespace

NodeState read_node_state(const Json& node) {
  NodeState state{node["translation"].vector(dvec3(0)), node["rotation"].vector(dvec4(0, 0, 0, 1)),
                  node["scale"].vector(dvec3(1))};
  state.visible = node.extension("KHR_node_visibility")["visible"].flag(true);
  if (!node["matrix"]) return state;
  dmat4& matrix = state.matrix.emplace(1);
  node["matrix"].numbers(&matrix[0].x, 16);
  for (int column = 0; column < 4; ++column) matrix[column].w = column == 3 ? 1 : 0;
  return state;
}

std::vector<size_t> root_nodes(const Json& nodes) {
  std::vector<size_t> sizes(nodes.size()), roots;
  std::vector<bool> is_child(nodes.size());
  for (size_t i = 0; i < sizes.size(); ++i) {
    measure_tree(nodes, i, 0, sizes);
    for (const Json& child : nodes.item(i)["children"].items()) is_child[child.whole()] = true;
  }
  for (size_t i = 0; i < sizes.size(); ++i)
    if (!is_child[i]) roots.push_back(i);
  return roots;
}

std::vector<PlacedNode> place_nodes(const Json& nodes, const std::vector<size_t>& roots) {
  std::vector<PlacedNode> placed;
  placed.reserve(nodes.size());
  for (const size_t root : roots) place_tree(nodes, root, no_node, 0, placed);
  return placed;
}

std::vector<dmat4> instance_transforms(const Document& document, const Json& instancing) {
  const Json attributes = instancing.required("attributes");
  const std::vector<std::string> names = attributes.keys();
  if (names.empty()) return {dmat4(1)};
  const size_t count = Accessor(document, attributes.required(names.front())).count();
  if (count > limits::objects) instancing.fail(fmt::format("it has more than {} instances", limits::objects));
  const auto read = [&]<class T>(std::string_view name, T fallback) {
    if (!attributes[name]) return std::vector<T>(count, fallback);
    const Accessor accessor(document, attributes[name]);
    if (accessor.count() != count) attributes.fail("they differ in length");
    return accessor.read<T>();
  };
  const auto translations = read("TRANSLATION", vec3(0)), scales = read("SCALE", vec3(1));
  const auto rotations = read("ROTATION", vec4(0, 0, 0, 1));
  std::vector<dmat4> transforms(count);
  for (size_t i = 0; i < count; ++i)
    transforms[i] = NodeState{translations[i], rotations[i], scales[i]}.transform();
  return transforms;
}

}  // namespace raykiln::gltf
