#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "scene/mesh.h"

namespace raykiln {

struct ProbeRay {
  dvec3 origin, direction;
  double reach = INFINITY;
};

struct ProbeHit {
  uint32_t object = 0, triangle = 0;
  double distance = 0;
  vec2 weights{0};  ///< Of the second and third corners.
  bool from_behind = false;
};

/// A linear BVH (Lauterbach and others, 2009): poor to trace, but built in the time of one sort.
class LinearBvh {
 public:
  LinearBvh() = default;
  /// `box_of` gives each item's box, all within `bounds`.
  LinearBvh(size_t count, const WorldBox& bounds, const std::function<WorldBox(uint32_t)>& box_of);

  /// Calls `visit` with the items along the ray, which may shorten it. Each box costs one of `steps`.
  template <class Visit>
  void traverse(const ProbeRay& ray, int& steps, const Visit& visit) const;

 private:
  struct Node {
    WorldBox box;
    uint32_t first = 0;  ///< Its first item, or its second child. The first child follows the node.
    uint32_t count = 0;  ///< Of its items; 0 if it has children.
  };

  void add_node(uint32_t first, uint32_t end, const std::function<WorldBox(uint32_t)>& box_of);

  std::vector<uint64_t> items_;  ///< A Morton code above an index.
  std::vector<Node> nodes_;
};

/// Traces a few thousand rays on the host, where waiting for the real BVH or a device would take too long.
/// Deforming meshes keep the pose that the host has.
class ProbeTracer {
 public:
  using Filter = std::function<bool(const ProbeHit&)>;

  /// Meshes that it has seen before cost nothing.
  void set_objects(const std::vector<Object>& objects);
  /// The nearest hit that `counts`. A ray that meets too many boxes gives up, and keeps what it has found.
  std::optional<ProbeHit> trace(ProbeRay ray, const Filter& counts) const;

 private:
  struct Instance {
    uint32_t object;
    const Mesh* mesh;
    dmat4 to_object;
  };

  std::unordered_map<const Mesh*, LinearBvh> meshes_;
  std::vector<Instance> instances_;
  LinearBvh top_;
};

}  // namespace raykiln
