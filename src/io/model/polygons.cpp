#include "io/model/polygons.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/limits.h"
#include "io/model/mesh_tools.h"
#include "io/model/triangulation.h"

namespace raykiln {
namespace {

constexpr uint32_t no_entry = PolygonCorner::none;

/// How many entries at one position are searched for a match. It keeps the hub of a huge fan linear.
constexpr int longest_search = 32;

template <class Action>
void for_each_polygon(const VertexPool& pool, const PolygonRun& run, const Action& action) {
  std::vector<dvec3> points;
  size_t first = 0;
  for (const uint32_t size : run.sizes) {
    const std::span<PolygonCorner> corners = run.corners.subspan(first, size);
    points.clear();
    for (const PolygonCorner& corner : corners) points.push_back(pool.positions[corner.position]);
    action(corners, points);
    first += size;
  }
}

/// Weighting by this makes a normal independent of how the faces around it are divided.
double corner_angle(const std::vector<dvec3>& points, size_t i, const dvec3& normal) {
  const dvec3 ahead = points[(i + 1) % points.size()] - points[i];
  const dvec3 behind = points[(i + points.size() - 1) % points.size()] - points[i];
  const double angle = std::atan2(dot(cross(ahead, behind), normal), dot(ahead, behind));
  return angle < 0 ? angle + 2 * M_PI : angle;
}

}  // namespace

void add_smooth_normals(VertexPool& pool, std::span<const PolygonRun> runs) {
  struct Sum {
    uint32_t group, older;
  };
  std::vector<Sum> sums;
  std::vector<uint32_t> newest;
  const auto first_normal = uint32_t(pool.normals.size());
  const auto normal_for = [&](uint32_t position, uint32_t group) {
    newest.resize(pool.positions.size(), no_entry);
    uint32_t at = newest[position];
    for (int step = 0; at != no_entry && step < longest_search; ++step, at = sums[at].older)
      if (sums[at].group == group) return first_normal + at;
    sums.push_back({group, newest[position]});
    pool.normals.emplace_back(0);
    return first_normal + (newest[position] = uint32_t(sums.size() - 1));
  };

  const auto lacks_normal = [](const PolygonCorner& corner) { return corner.normal == no_entry; };
  for (const PolygonRun& run : runs) {
    if (run.smoothing_group == 0 || std::none_of(run.corners.begin(), run.corners.end(), lacks_normal))
      continue;
    for_each_polygon(pool, run, [&](std::span<PolygonCorner> corners, const std::vector<dvec3>& points) {
      const dvec3 normal = normalize(polygon_normal(points));
      if (!is_usable_position(normal)) return;
      for (size_t i = 0; i < corners.size(); ++i) {
        if (!lacks_normal(corners[i])) continue;
        corners[i].normal = normal_for(corners[i].position, run.smoothing_group);
        pool.normals[corners[i].normal] += normal * corner_angle(points, i, normal);
      }
    });
  }
}

PolygonMesher::PolygonMesher(const VertexPool& pool, bool keeps_polygons)
    : pool_(pool),
      keeps_polygons_(keeps_polygons),
      origin_(local_origin(pool.positions)),
      newest_(pool.positions.size(), no_entry) {}

dmat4 PolygonMesher::transform() const { return translation_matrix(origin_); }

uint32_t PolygonMesher::vertex_for(const PolygonCorner& corner) {
  uint32_t at = newest_[corner.position];
  for (int step = 0; at != no_entry && step < longest_search; ++step, at = vertices_[at].older)
    if (vertices_[at].corner == corner) return at;
  vertices_.push_back({corner, newest_[corner.position]});
  return newest_[corner.position] = uint32_t(vertices_.size() - 1);
}

void PolygonMesher::fill_attributes(Mesh& mesh) const {
  mesh.positions.resize(vertices_.size());
  if (!pool_.colors.empty()) mesh.colors.resize(vertices_.size());
  if (!pool_.uvs.empty()) mesh.uvs[0].resize(vertices_.size(), vec2(0));
  if (!pool_.normals.empty()) mesh.normals.resize(vertices_.size(), vec3(0));
  for (size_t i = 0; i < vertices_.size(); ++i) {
    const PolygonCorner& corner = vertices_[i].corner;
    mesh.positions[i] = pool_.positions[corner.position] - origin_;
    if (keeps_polygons_) mesh.sources.push_back(corner.position);
    if (!pool_.colors.empty()) mesh.colors[i] = pool_.colors[corner.position];
    if (corner.uv != no_entry) mesh.uvs[0][i] = pool_.uvs[corner.uv];
    if (corner.normal != no_entry) mesh.normals[i] = pool_.normals[corner.normal];
  }
}

Mesh PolygonMesher::build(std::span<const PolygonRun> runs) {
  size_t count = 0;
  for (const PolygonRun& run : runs) count += run.corners.size() - 2 * run.sizes.size();
  if (count > limits::mesh_triangles)
    throw Error("a mesh has more than {} triangles", limits::mesh_triangles);

  Mesh mesh;
  mesh.triangles.reserve(count);
  std::vector<uvec3> pieces;
  std::vector<uint32_t> vertices;
  for (const PolygonRun& run : runs) {
    for_each_polygon(pool_, run, [&](std::span<PolygonCorner> corners, const std::vector<dvec3>& points) {
      triangulate_polygon(points, pieces);
      vertices.clear();
      for (const PolygonCorner& corner : corners) vertices.push_back(vertex_for(corner));
      for (const uvec3 piece : pieces)
        mesh.triangles.emplace_back(vertices[piece.x], vertices[piece.y], vertices[piece.z]);
      if (!keeps_polygons_) return;
      mesh.polygons.sizes.push_back(uint32_t(vertices.size()));
      mesh.polygons.slots.push_back(run.slot);
      mesh.polygons.corners.insert(mesh.polygons.corners.end(), vertices.begin(), vertices.end());
    });
    mesh.slots.resize(mesh.triangles.size(), run.slot);
  }
  fill_attributes(mesh);
  for (const Vertex& vertex : vertices_) newest_[vertex.corner.position] = no_entry;
  vertices_.clear();
  return mesh;
}

}  // namespace raykiln
