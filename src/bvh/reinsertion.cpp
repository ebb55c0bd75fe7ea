#include "bvh/reinsertion.h"

#include <algorithm>
#include <queue>

#include "bvh/simd_box.h"

namespace raykiln::bvh {
namespace {

constexpr int reinsertion_passes = 2;
/// This keeps the time a small part of a small tree's build.
constexpr uint32_t nodes_per_top_node = 32;
/// A move must gain more than rounding could.
constexpr float min_gain = 1e-4f;

class Reinserter {
 public:
  Reinserter(std::span<const BinaryNode> known, size_t max_nodes) {
    std::priority_queue<std::pair<float, uint32_t>> largest;
    const auto add = [&](const BinaryNode& source, uint32_t parent) {
      const TopNode& node = nodes_.emplace_back(TopNode{SimdBox::of(source.box()), source, parent});
      if (!source.is_leaf() && source.children + 1 < known.size())
        largest.emplace(node.box.area(), nodes_.size() - 1);
      return uint32_t(nodes_.size() - 1);
    };
    add(known[0], RK_NONE);
    while (!largest.empty() && nodes_.size() + 2 <= max_nodes) {
      const uint32_t index = largest.top().second, children = nodes_[index].source.children;
      largest.pop();
      const std::array added{add(known[children], index), add(known[children + 1], index)};
      nodes_[index].children = added;
    }
  }

  /// Nodes were added about in the order of their areas, largest first.
  void improve() {
    for (uint32_t index = 1; index < nodes_.size(); ++index)
      if (nodes_[index].parent != 0) reinsert(index);
  }

  TreeTop lay_out(uint32_t first) const {
    TreeTop top{.level_starts = {first}};
    std::vector<uint32_t> order{0};
    for (size_t i = 0, level_end = 1; i < order.size(); ++i) {
      const TopNode& node = nodes_[order[i]];
      top.nodes.push_back(node.source);
      if (node.is_open()) {
        const Box box = node.box.plain();
        top.nodes.back() = {box.low, first + uint32_t(order.size()), box.high, RK_NONE};
        order.insert(order.end(), node.children.begin(), node.children.end());
      }
      if (i + 1 < level_end) continue;
      top.level_starts.push_back(first + level_end);
      level_end = order.size();
    }
    return top;
  }

 private:
  struct TopNode {
    SimdBox box;
    BinaryNode source;
    uint32_t parent;
    std::array<uint32_t, 2> children{};  ///< Zeros where its subtree stays whole.

    bool is_open() const { return children[0] != 0; }
  };

  /// Its parent goes with it, and its sibling takes the parent's place.
  void reinsert(uint32_t index) {
    const uint32_t parent = nodes_[index].parent;
    const uint32_t sibling = nodes_[parent].children[nodes_[parent].children[0] == index];
    replace(parent, sibling);
    refit_from(nodes_[sibling].parent);
    const uint32_t partner = best_partner(nodes_[index].box, sibling);
    replace(partner, parent);
    nodes_[parent].children = {partner, index};
    nodes_[partner].parent = parent;
    refit_from(parent);
  }

  void replace(uint32_t old, uint32_t with) {
    const uint32_t parent = nodes_[with].parent = nodes_[old].parent;
    nodes_[parent].children[nodes_[parent].children[1] == old] = with;
  }

  void refit_from(uint32_t index) {
    for (; index != RK_NONE; index = nodes_[index].parent)
      nodes_[index].box = nodes_[nodes_[index].children[0]].box | nodes_[nodes_[index].children[1]].box;
  }

  /// The node beside which the box adds the least area to the tree, by branch and bound.
  uint32_t best_partner(const SimdBox& box, uint32_t best) {
    const auto joined_area = [&](uint32_t index) { return (nodes_[index].box | box).area(); };
    float least = joined_area(best);
    for (uint32_t above = nodes_[best].parent; above != 0; above = nodes_[above].parent)
      least += joined_area(above) - nodes_[above].box.area();
    least *= 1 - min_gain;
    const float own_area = box.area();
    waiting_ = {{nodes_[0].children[0], 0.0f}, {nodes_[0].children[1], 0.0f}};
    while (!waiting_.empty()) {
      const auto [index, growth_above] = waiting_.back();
      waiting_.pop_back();
      const float cost = growth_above + joined_area(index), growth = cost - nodes_[index].box.area();
      if (cost < least) {
        least = cost;
        best = index;
      }
      if (nodes_[index].is_open() && growth + own_area < least)
        for (const uint32_t child : nodes_[index].children) waiting_.emplace_back(child, growth);
    }
    return best;
  }

  std::vector<TopNode> nodes_;
  std::vector<std::pair<uint32_t, float>> waiting_;
};

}  // namespace

TreeTop reinsert_top(std::span<const BinaryNode> known, uint32_t size) {
  Reinserter top(known, std::min<size_t>(size / nodes_per_top_node, max_top_nodes));
  for (int pass = 0; pass < reinsertion_passes; ++pass) top.improve();
  return top.lay_out(size);
}

}  // namespace raykiln::bvh
