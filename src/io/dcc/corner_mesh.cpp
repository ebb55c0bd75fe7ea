#include "io/dcc/corner_mesh.h"

#include <algorithm>
#include <numeric>

#include "io/image/srgb.h"
#include "io/model/triangulation.h"

namespace raykiln::dcc {
namespace {

class MeshWelder {
 public:
  MeshWelder(const CornerMesh& source, const dvec3& origin, std::span<const UvChoice> uv_choices,
             bool keeps_polygons, std::vector<uint32_t>& first_corners)
      : source_(source),
        origin_(origin),
        uv_choices_(uv_choices),
        keeps_polygons_(keeps_polygons),
        first_corners_(first_corners),
        welder_(source.points.size()),
        has_normals_(!source.normals.values.empty()),
        // Maya leaves a colour set black until it is painted, and does not show it.
        has_colors_(std::ranges::any_of(source.colors.values, [](vec4 c) { return max_component(c) > 0; })) {
    for (const UvChoice& choice : uv_choices)
      for (int set = 0; set < 2; ++set) has_uvs_[set] |= choice[set] < source.uv_sets.size();
  }

  Mesh build() {
    const size_t triangles = source_.corners.size() - 2 * source_.sizes.size();
    if (triangles > limits::mesh_triangles)
      throw Error("a mesh has more than {} triangles", limits::mesh_triangles);
    mesh_.triangles.reserve(triangles);
    const std::vector<uint32_t> starts = source_.polygon_starts();
    std::vector<uint32_t> order(source_.sizes.size());
    std::iota(order.begin(), order.end(), 0);
    // Scene files number the points of a cage by their corners, in the order of the materials.
    if (keeps_polygons_) std::ranges::stable_sort(order, {}, [&](uint32_t i) { return source_.slots[i]; });
    for (const uint32_t i : order) add_polygon(starts[i], source_.sizes[i], source_.slots[i]);
    if (mesh_.positions.size() > limits::mesh_vertices)
      throw Error("a mesh has more than {} vertices", limits::mesh_vertices);
    for (vec4& color : mesh_.colors) color = decode_srgb(color);
    return std::move(mesh_);
  }

 private:
  void add_polygon(uint32_t first, uint32_t size, uint32_t slot) {
    points_.clear();
    vertices_.clear();
    for (uint32_t corner = first; corner < first + size; ++corner) {
      if (size > 3) points_.push_back(source_.points[source_.corners[corner]]);
      vertices_.push_back(vertex_for(corner, uv_choices_[slot]));
    }
    if (size > 3)
      triangulate_polygon(points_, pieces_);
    else
      pieces_.assign(1, {0, 1, 2});
    for (const uvec3 piece : pieces_) {
      mesh_.triangles.emplace_back(vertices_[piece.x], vertices_[piece.y], vertices_[piece.z]);
      if (uv_choices_.size() > 1) mesh_.slots.push_back(slot);
    }
    if (!keeps_polygons_) return;
    mesh_.polygons.sizes.push_back(size);
    mesh_.polygons.slots.push_back(slot);
    mesh_.polygons.corners.insert(mesh_.polygons.corners.end(), vertices_.begin(), vertices_.end());
  }

  uint32_t vertex_for(uint32_t corner, const UvChoice& choice) {
    const vec3 normal = source_.normals.at(corner, vec3(0));
    const vec4 color = source_.colors.at(corner, vec4(1));
    std::array<vec2, 2> uvs{};
    for (int set = 0; set < 2; ++set) {
      if (choice[set] < source_.uv_sets.size()) uvs[set] = source_.uv_sets[choice[set]].at(corner, vec2(0));
      uvs[set].y = 1 - uvs[set].y;
    }
    const uint32_t vertex = welder_.number(source_.corners[corner], [&](uint32_t i) {
      return !keeps_polygons_ && (!has_normals_ || mesh_.normals[i] == normal) &&
             (!has_colors_ || mesh_.colors[i] == color) && (!has_uvs_[0] || mesh_.uvs[0][i] == uvs[0]) &&
             (!has_uvs_[1] || mesh_.uvs[1][i] == uvs[1]);
    });
    if (vertex < mesh_.positions.size()) return vertex;
    mesh_.positions.emplace_back(source_.points[source_.corners[corner]] - origin_);
    if (has_normals_) mesh_.normals.push_back(normal);
    if (has_colors_) mesh_.colors.push_back(color);
    for (int set = 0; set < 2; ++set)
      if (has_uvs_[set]) mesh_.uvs[set].push_back(uvs[set]);
    first_corners_.push_back(corner);
    return vertex;
  }

  const CornerMesh& source_;
  dvec3 origin_;
  std::span<const UvChoice> uv_choices_;
  bool keeps_polygons_;
  std::vector<uint32_t>& first_corners_;
  CornerWelder welder_;
  bool has_normals_, has_colors_;
  std::array<bool, 2> has_uvs_{};
  Mesh mesh_;
  std::vector<dvec3> points_;
  std::vector<uint32_t> vertices_;
  std::vector<uvec3> pieces_;
};

}  // namespace

std::vector<uint32_t> CornerMesh::polygon_starts() const {
  std::vector<uint32_t> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  return starts;
}

Mesh weld_mesh(const CornerMesh& source, const dvec3& origin, std::span<const UvChoice> uv_choices,
               bool keeps_polygons, std::vector<uint32_t>& first_corners) {
  return MeshWelder(source, origin, uv_choices, keeps_polygons, first_corners).build();
}

}  // namespace raykiln::dcc
