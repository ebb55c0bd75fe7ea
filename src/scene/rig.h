#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/vectors.h"

namespace raykiln {

struct Mesh;

/// A list of items for each vertex.
template <class Item>
struct VertexLists {
  std::vector<uint32_t> starts{0};  ///< One more than there are vertices.
  std::vector<Item> items;

  size_t size() const { return starts.size() - 1; }
  std::span<const Item> of(size_t vertex) const {
    return std::span(items).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
  }
  /// The items added since the last call are the next vertex's.
  void end_list() { starts.push_back(uint32_t(items.size())); }
  void add_list(std::span<const Item> list) {
    items.insert(items.end(), list.begin(), list.end());
    end_list();
  }
};

struct JointWeight {
  uint32_t joint;
  float weight;
};

/// What one morph target adds to one vertex. Kernels read it as three vectors.
struct MorphShift {
  vec3 position;
  uint32_t target;
  vec4 normal, tangent;
};

/// How a mesh follows joints and morph weights.
struct Rig {
  // The vertices before any pose, as in Mesh.
  std::vector<vec3> positions, normals;
  std::vector<vec4> tangents;

  VertexLists<JointWeight> skin;  ///< A vertex's weights add up to 1. Without a skin, it has none.
  VertexLists<MorphShift> shifts;

  /// Adds the lists of a vertex of `other`.
  void add_lists(const Rig& other, size_t vertex) {
    skin.add_list(other.skin.of(vertex));
    shifts.add_list(other.shifts.of(vertex));
  }
};

/// Moves one point of a subdivision surface's cage.
struct VertexOffset {
  uint32_t point;
  vec3 offset;

  bool operator==(const VertexOffset&) const = default;
};

/// All that changes the shape of an object's mesh. A change to it is a quick one.
struct Pose {
  std::vector<glm::mat4> joints;  ///< From the rig's space to the object's.
  std::vector<float> weights;     ///< Of the morph targets.
  std::vector<VertexOffset> offsets;

  bool operator==(const Pose&) const = default;
};

struct PosedVertex {
  vec3 position, normal;
  vec4 tangent;
};

/// What skinning does to a vertex.
dmat4 blend_joints(const Rig& rig, const Pose& pose, size_t vertex);

/// The host's twin of kernels/deform/rig.cl, for meshes that keep still and for measuring.
PosedVertex pose_vertex(const Rig& rig, const Pose& pose, size_t vertex);

/// Sets the positions, normals, tangents and bounds of a mesh that has the rig's vertices.
void pose_mesh(const Rig& rig, const Pose& pose, Mesh& mesh);

}  // namespace raykiln
