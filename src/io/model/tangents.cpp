// Follows Mikkelsen's tangent space, which bakers use: each face's tangent is projected at the corner,
// weighted by the corner's angle, and summed over equal vertices whose texture has the same handedness.
#include "io/model/tangents.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

#include "io/model/mesh_tools.h"

namespace raykiln {
namespace {

/// The map along whose axes the tangents run, or null if the material needs none.
const TextureMap* tangent_guide(const Material& material) {
  for (const MapSlot slot : {MapSlot::normal, MapSlot::clearcoat_normal})
    if (material.map(slot).image) return &material.map(slot);
  return with_animated_values_in_use(material).anisotropy != 0 ? &material.map(MapSlot::anisotropy) : nullptr;
}

/// Zero where there is no direction.
vec3 direction_of(const dvec3& vector) {
  const double size = length(vector);
  return std::isnormal(size) ? vec3(vector / size) : vec3(0);
}

vec3 direction_across(vec3 normal, vec3 vector) {
  const vec3 across = vector - normal * dot(normal, vector);
  return dot(across, across) > 1e-8f * dot(vector, vector) ? direction_of(across) : vec3(0);
}

vec3 tangent_or_any(vec3 normal, vec3 tangent) {
  const vec3 across = direction_across(normal, tangent);
  if (across != vec3(0)) return across;
  return direction_across(normal, std::abs(normal.x) < 0.9f ? vec3(1, 0, 0) : vec3(0, 0, -1));
}

/// The directions in which a face's image runs right and up.
struct FaceAxes {
  vec3 normal, right, up;

  bool mirrored(vec3 shading_normal) const { return dot(cross(shading_normal, right), up) < 0; }
};

FaceAxes face_axes(const Mesh& mesh, uvec3 triangle, const TextureMap& map) {
  const dvec3 edge1 = mesh.positions[triangle.y] - mesh.positions[triangle.x];
  const dvec3 edge2 = mesh.positions[triangle.z] - mesh.positions[triangle.x];
  FaceAxes axes{direction_of(cross(edge1, edge2)), vec3(0), vec3(0)};
  const std::vector<vec2>& uvs = mesh.uvs[map.uv_set];
  if (uvs.empty()) return axes;
  const auto step = [&](uint32_t vertex) {
    const vec2 delta = uvs[vertex] - uvs[triangle.x];
    return dvec2(dot(vec2(map.u_row), delta), dot(vec2(map.v_row), delta));
  };
  const dvec2 step1 = step(triangle.y), step2 = step(triangle.z);
  const double orientation = glm::sign(step1.x * step2.y - step2.x * step1.y);
  axes.right = direction_of((edge1 * step2.y - edge2 * step1.y) * orientation);
  axes.up = direction_of((edge1 * step2.x - edge2 * step1.x) * orientation);
  return axes;
}

/// For each vertex, a number that it shares with the vertices that equal it.
std::vector<uint32_t> equal_vertex_groups(const Mesh& mesh) {
  std::vector<meshopt_Stream> streams{{mesh.positions.data(), sizeof(vec3), sizeof(vec3)}};
  if (!mesh.normals.empty()) streams.push_back({mesh.normals.data(), sizeof(vec3), sizeof(vec3)});
  for (const auto& set : mesh.uvs)
    if (!set.empty()) streams.push_back({set.data(), sizeof(vec2), sizeof(vec2)});
  std::vector<uint32_t> groups(mesh.positions.size());
  meshopt_generateVertexRemapMulti(groups.data(), &mesh.triangles[0].x, mesh.triangles.size() * 3,
                                   groups.size(), streams.data(), streams.size());
  return groups;
}

class TangentBuilder {
 public:
  TangentBuilder(Mesh& mesh, std::vector<const TextureMap*> guides)
      : mesh_(mesh), guides_(std::move(guides)), sound_(mesh.positions.size()) {}

  void build() {
    keep_sound_tangents();
    if (std::find(sound_.begin(), sound_.end(), false) == sound_.end()) return;
    groups_ = equal_vertex_groups(mesh_);
    sums_.assign(2 * groups_.size(), vec3(0));
    for_each_open_corner(
        [&](uvec3& triangle, int corner, const FaceAxes& axes) { add(triangle, corner, axes); });
    copies_.assign(2 * groups_.size(), none);
    for_each_open_corner([&](uvec3& triangle, int corner, const FaceAxes& axes) {
      triangle[corner] = settle(triangle[corner], axes);
    });
  }

 private:
  static constexpr uint32_t none = ~0u;

  vec3 normal_of(uint32_t vertex) const { return mesh_.normals.empty() ? vec3(0) : mesh_.normals[vertex]; }

  void keep_sound_tangents() {
    mesh_.tangents.resize(mesh_.positions.size(), vec4(0));
    for (uint32_t i = 0; i < sound_.size(); ++i) {
      vec4& tangent = mesh_.tangents[i];
      const vec3 across = direction_across(normal_of(i), vec3(tangent));
      sound_[i] = normal_of(i) != vec3(0) && across != vec3(0) && std::abs(tangent.w) > 0.5f;
      tangent =
          sound_[i] ? vec4(across, glm::sign(tangent.w)) : vec4(tangent_or_any(normal_of(i), vec3(0)), 1);
    }
  }

  template <class Action>
  void for_each_open_corner(const Action& action) {
    for (size_t i = 0; i < mesh_.triangles.size(); ++i) {
      const TextureMap* guide = guides_[mesh_.slot_of(i)];
      if (!guide) continue;
      const FaceAxes axes = face_axes(mesh_, mesh_.triangles[i], *guide);
      for (int corner = 0; corner < 3; ++corner)
        if (!sound_[mesh_.triangles[i][corner]]) action(mesh_.triangles[i], corner, axes);
    }
  }

  void add(uvec3 triangle, int corner, const FaceAxes& axes) {
    const uint32_t vertex = triangle[corner];
    const vec3 normal = normal_of(vertex);
    const auto edge = [&](int step) {
      return direction_of(mesh_.positions[triangle[(corner + step) % 3]] - mesh_.positions[vertex]);
    };
    const float angle = std::acos(std::clamp(dot(edge(1), edge(2)), -1.0f, 1.0f));
    sums_[2 * groups_[vertex] + axes.mirrored(normal)] += direction_across(normal, axes.right) * angle;
  }

  /// The vertex, or a copy of it, that has this corner's tangent.
  uint32_t settle(uint32_t vertex, const FaceAxes& axes) {
    const bool flat = normal_of(vertex) == vec3(0);
    const vec3 normal = flat ? axes.normal : normal_of(vertex);
    const bool mirrored = axes.mirrored(normal);
    const vec4 tangent(tangent_or_any(normal, flat ? axes.right : sums_[2 * groups_[vertex] + mirrored]),
                       mirrored ? -1 : 1);
    uint32_t& copy = copies_[2 * vertex + mirrored];
    if (copy != none && mesh_.tangents[copy] == tangent) return copy;
    const bool unclaimed = copies_[2 * vertex] == none && copies_[2 * vertex + 1] == none;
    copy = unclaimed ? vertex : duplicate_vertex(mesh_, vertex);
    mesh_.tangents[copy] = tangent;
    return copy;
  }

  Mesh& mesh_;
  std::vector<const TextureMap*> guides_;
  std::vector<bool> sound_;
  std::vector<uint32_t> groups_;
  std::vector<vec3> sums_;        ///< Two for each group: plain and mirrored.
  std::vector<uint32_t> copies_;  ///< Two for each vertex, likewise.
};

}  // namespace

void provide_tangents(Mesh& mesh, std::span<const Material* const> slot_materials) {
  std::vector<const TextureMap*> guides;
  for (const Material* material : slot_materials) guides.push_back(tangent_guide(*material));
  if (std::any_of(guides.begin(), guides.end(), [](const TextureMap* guide) { return guide; }))
    TangentBuilder(mesh, std::move(guides)).build();
  else
    mesh.tangents = std::vector<vec4>();
}

}  // namespace raykiln
