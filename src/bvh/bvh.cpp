#include "bvh/bvh.h"

#include <algorithm>

#include "bvh/binary_bvh.h"
#include "bvh/quantise.h"
#include "bvh/simd_box.h"

namespace raykiln::bvh {
namespace {

struct LeafRules {
  uint32_t max_primitives;
  float primitive_cost;  ///< Where a node costs 1.
  bool instances;
};

constexpr LeafRules triangle_leaves{RK_LEAF_TRIANGLES, RK_TRIANGLE_COST, false}, instance_leaves{1, 4, true};

/// Up to four indices, of nodes or of primitives.
struct IndexList {
  std::array<uint32_t, 4> items{};
  size_t size = 0;

  void add(uint32_t item) { items[size++] = item; }
  std::span<const uint32_t> span() const { return {items.data(), size}; }
};

/// Collapses a binary BVH to the four-wide one of least cost, by the dynamic programme of Ylitie, Karras
/// and Laine (2017), and lays it out depth first.
class Collapser {
 public:
  Collapser(BinaryBvh binary, LeafRules rules)
      : binary_(std::move(binary)), rules_(rules), plans_(binary_.size) {
    for (uint32_t i = binary_.root; i-- > 0;) plan(i);
    for (uint32_t i = binary_.size; i-- > binary_.root;) plan(i);
  }

  Bvh lay_out() {
    bvh_.records.reserve(binary_.size);
    bvh_.primitives.reserve(binary_.size);
    add_record(RK_NONE);
    if (binary_.size == 0) {
      // One triangle of no area, for rays that graze the root's inside-out boxes.
      add_record(RK_NONE);
      bvh_.records[0].node = quantise({});
      bvh_.records[0].node.first_child = 1 << RK_KIND_BITS;
      bvh_.records[0].node.children = 0x01010101u;
    } else {
      bvh_.bounds = binary_.nodes[binary_.root].box();
      bvh_.stack_depth = write_node(binary_.root, 0);
    }
    return std::move(bvh_);
  }

 private:
  struct Plan {
    std::array<float, 3> cost;  ///< Of the subtree as at most 1, 2 and 3 children of a wide node.
    uint8_t primitives;         ///< Counted no further than it takes to rule out a leaf.
    bool leaf;
  };

  /// The cost of a node's two subtrees in `slots` children, and how many of them the first takes.
  std::pair<float, int> best_share(const BinaryNode& node, int slots) const {
    const Plan &left = plans_[node.children], &right = plans_[node.children + 1];
    std::pair<float, int> best{left.cost[0] + right.cost[slots - 2], 1};
    for (int taken = 2; taken < slots; ++taken)
      best = std::min(best, {left.cost[taken - 1] + right.cost[slots - taken - 1], taken});
    return best;
  }

  void plan(uint32_t index) {
    const BinaryNode& node = binary_.nodes[index];
    const float area = SimdBox::of(node.box()).area();
    Plan& plan = plans_[index];
    if (node.is_leaf()) {
      plan = {{}, 1, true};
      plan.cost.fill(area * rules_.primitive_cost);
      return;
    }
    plan.primitives = std::min(plans_[node.children].primitives + plans_[node.children + 1].primitives, 100);
    const float as_node = area + best_share(node, 4).first;
    const float as_leaf = area * rules_.primitive_cost * plan.primitives;
    plan.leaf = plan.primitives <= rules_.max_primitives && as_leaf <= as_node;
    plan.cost[0] = plan.leaf ? as_leaf : as_node;
    for (int slots = 2; slots <= 3; ++slots)
      plan.cost[slots - 1] = std::min(plan.cost[0], best_share(node, slots).first);
  }

  void gather_children(uint32_t index, int slots, IndexList& children) const {
    const BinaryNode& node = binary_.nodes[index];
    const bool stays_whole = slots < 4 && plans_[index].cost[slots - 1] >= plans_[index].cost[0];
    if (node.is_leaf() || slots == 1 || stays_whole) return children.add(index);
    const int taken = best_share(node, slots).second;
    gather_children(node.children, taken, children);
    gather_children(node.children + 1, slots - taken, children);
  }

  void gather_primitives(uint32_t index, IndexList& primitives) const {
    const BinaryNode& node = binary_.nodes[index];
    if (!node.is_leaf()) {
      gather_primitives(node.children, primitives);
      gather_primitives(node.children + 1, primitives);
    } else if (std::count(primitives.span().begin(), primitives.span().end(), node.primitive) == 0) {
      primitives.add(node.primitive);
    }
  }

  void add_record(uint32_t primitive) {
    bvh_.records.push_back({});
    bvh_.primitives.push_back(primitive);
  }

  /// Appends a child's records, and returns its kind.
  uint32_t add_child(uint32_t index) {
    if (!plans_[index].leaf) {
      add_record(RK_NONE);
      return RK_KIND_NODE;
    }
    IndexList primitives;
    gather_primitives(index, primitives);
    for (const uint32_t primitive : primitives.span()) add_record(primitive);
    if (!rules_.instances) return primitives.size;
    add_record(RK_NONE);
    return RK_KIND_INSTANCE;
  }

  /// Shadow rays take children in this order: the likeliest to stop them, for what it costs to find out.
  float shadow_priority(uint32_t index) const {
    return SimdBox::of(binary_.nodes[index].box()).area() / std::max(plans_[index].cost[0], 1e-30f);
  }

  /// Returns the depth of stack that the subtree needs.
  int write_node(uint32_t index, uint32_t record) {
    IndexList children;
    gather_children(index, 4, children);
    std::stable_sort(children.items.begin(), children.items.begin() + children.size,
                     [&](uint32_t a, uint32_t b) { return shadow_priority(a) > shadow_priority(b); });

    const uint32_t first = bvh_.records.size();
    std::array<Box, 4> boxes;
    std::array<uint32_t, 4> links{};
    // Rounding can let a very distant ray into a missing child, so it repeats a leaf where there is one.
    size_t stand_in = 0;
    for (size_t i = 0; i < children.size; ++i) {
      boxes[i] = binary_.nodes[children.items[i]].box();
      links[i] = (bvh_.records.size() - first) << RK_KIND_BITS;
      links[i] |= add_child(children.items[i]);
      if (plans_[children.items[i]].leaf) stand_in = i;
    }
    RkNode node = quantise({boxes.data(), children.size});
    node.first_child = (first - record) << RK_KIND_BITS;
    for (size_t i = 0; i < 4; ++i) node.children |= links[i < children.size ? i : stand_in] << (8 * i);
    bvh_.records[record].node = node;

    int deepest = 0;
    for (size_t i = 0; i < children.size; ++i)
      if (!plans_[children.items[i]].leaf)
        deepest = std::max(deepest, write_node(children.items[i], first + (links[i] >> RK_KIND_BITS)));
    return deepest + 3;
  }

  BinaryBvh binary_;
  LeafRules rules_;
  std::vector<Plan> plans_;
  Bvh bvh_;
};

/// Real scenes fit at once. Sizes in a long geometric series do not, and get ever more balanced BVHs.
template <class Primitive>
Bvh build_within(std::span<const Primitive> primitives, LeafRules rules, int stack) {
  for (int free_depth = RK_FREE_DEPTH;; free_depth /= 3) {
    Bvh built = Collapser(build_binary_bvh(primitives, free_depth), rules).lay_out();
    if (built.stack_depth <= stack || free_depth == 0) return built;
  }
}

}  // namespace

Bvh build_triangle_bvh(std::span<const Triangle> triangles) {
  return build_within(triangles, triangle_leaves, mesh_stack);
}

Bvh build_refittable_bvh(std::span<const Box> boxes) {
  return build_within(boxes, triangle_leaves, mesh_stack);
}

Bvh build_instance_bvh(std::span<const Box> boxes) {
  return build_within(boxes, instance_leaves, instance_stack);
}

}  // namespace raykiln::bvh
