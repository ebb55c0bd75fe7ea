#include "scene/subdivision/surface.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scene/subdivision/refine.h"

namespace raykiln {
namespace {

/// Filtered and repeating, as a material's maps are.
float height_at(const Texels& map, vec2 uv) {
  const vec2 place = fract(uv) * vec2(map.size) - 0.5f, share = fract(place);
  const auto texel = [&](int x, int y) {
    const ivec2 size = map.size, at = (ivec2(floor(place)) + ivec2(x, y) + size) % size;
    const float value = map.values[(size_t(at.y) * size.x + at.x) * map.channels];
    return std::isfinite(value) ? value : 0;
  };
  return glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x), glm::mix(texel(0, 1), texel(1, 1), share.x),
                  share.y);
}

class SurfaceBuilder {
 public:
  SurfaceBuilder(Refinement refinement, Surface& surface)
      : refined_(std::move(refinement)), surface_(surface) {
    surface.has_quads = refined_.face_size == 4;
    surface.stencils = std::move(refined_.points.stencils);
    for (size_t kind = 0; kind < paint_kinds; ++kind)
      surface.paint[kind].stencils = std::move(refined_.paint[kind].stencils);
  }

  void add_vertices(bool with_tangents) {
    const std::vector<uint32_t>& points = refined_.points.corners;
    std::vector<uint32_t>& starts = surface_.wedges.starts;
    starts.assign(surface_.stencils.level_starts.back() - surface_.stencils.last_level() + 1, 0);
    for (const uint32_t point : points) ++starts[point];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<uint32_t> corners(points.size());
    for (uint32_t corner = 0; corner < points.size(); ++corner) corners[--starts[points[corner]]] = corner;

    corner_vertices_.resize(points.size());
    surface_.wedges.items.reserve(points.size());
    for (uint32_t point = 0; point + 1 < starts.size(); ++point)
      add_point(point, {&corners[starts[point]], starts[point + 1] - starts[point]});
    if (!with_tangents) return;
    surface_.neighbours.resize(surface_.vertices.size());
    for (uint32_t corner = 0; corner < points.size(); ++corner)
      surface_.neighbours[corner_vertices_[corner]] = beside(corner, corner_vertices_);
  }

  void add_triangles(Mesh& mesh) const {
    const size_t size = refined_.face_size;
    mesh.triangles.reserve(refined_.slots.size() * (size - 2));
    const bool has_slots = *std::max_element(refined_.slots.begin(), refined_.slots.end()) > 0;
    for (size_t face = 0; face < refined_.slots.size(); ++face) {
      const uint32_t* vertices = &corner_vertices_[face * size];
      for (size_t i = 2; i < size; ++i)
        mesh.triangles.emplace_back(vertices[0], vertices[i - 1], vertices[i]);
      if (has_slots) mesh.slots.resize(mesh.triangles.size(), refined_.slots[face]);
    }
  }

 private:
  uvec2 beside(uint32_t corner, const std::vector<uint32_t>& values) const {
    const size_t size = refined_.face_size, side = corner % size, first = corner - side;
    return {values[first + (side + 1) % size], values[first + (side + size - 1) % size]};
  }

  /// Corners with the same key are one vertex.
  std::array<uint32_t, 1 + paint_kinds> key_of(uint32_t corner) const {
    std::array<uint32_t, 1 + paint_kinds> key{refined_.fans[corner]};
    for (size_t kind = 0; kind < paint_kinds; ++kind)
      if (!refined_.paint[kind].corners.empty()) key[1 + kind] = refined_.paint[kind].corners[corner];
    return key;
  }

  void add_point(uint32_t point, std::span<uint32_t> corners) {
    std::sort(corners.begin(), corners.end(), [&](uint32_t a, uint32_t b) { return key_of(a) < key_of(b); });
    for (size_t first = 0, end = 0; first < corners.size(); first = end) {
      while (end < corners.size() && refined_.fans[corners[end]] == refined_.fans[corners[first]]) ++end;
      const Surface::Vertex vertex{point, uint32_t(surface_.wedges.items.size()), uint32_t(end - first), 0};
      for (size_t i = first; i < end; ++i) {
        if (i == first || key_of(corners[i]) != key_of(corners[i - 1])) add_vertex(vertex, corners[i]);
        corner_vertices_[corners[i]] = uint32_t(surface_.vertices.size() - 1);
        surface_.wedges.items.push_back(beside(corners[i], refined_.points.corners));
      }
    }
  }

  void add_vertex(const Surface::Vertex& vertex, uint32_t corner) {
    surface_.vertices.push_back(vertex);
    for (size_t kind = 0; kind < paint_kinds; ++kind)
      if (!refined_.paint[kind].corners.empty())
        surface_.paint[kind].vertices.push_back(refined_.paint[kind].corners[corner]);
  }

  Refinement refined_;
  Surface& surface_;
  std::vector<uint32_t> corner_vertices_;
};

std::vector<vec2> first_uvs(const Surface& surface) {
  const std::vector<float>& numbers = surface.cage.paint[0].values;
  if (numbers.empty()) return {};
  std::vector<vec2> values, uvs;
  for (size_t i = 0; i < numbers.size(); i += 2) values.emplace_back(numbers[i], numbers[i + 1]);
  values = surface.paint[0].stencils.apply(std::move(values));
  for (const uint32_t value : surface.paint[0].vertices) uvs.push_back(values[value]);
  return uvs;
}

/// A point on a seam takes the mean of its sides, so that no crack opens.
std::vector<float> point_heights(const Surface& surface, const std::vector<vec2>& uvs,
                                 const SubdivisionSettings& settings) {
  std::vector<float> heights(surface.wedges.size()), counts(heights.size());
  for (size_t i = 0; i < uvs.size(); ++i) {
    heights[surface.vertices[i].point] += height_at(*settings.height_map, uvs[i]);
    ++counts[surface.vertices[i].point];
  }
  for (size_t i = 0; i < heights.size(); ++i)
    heights[i] = (heights[i] / counts[i] - settings.height_middle) * settings.height_scale;
  return heights;
}

std::shared_ptr<const Rig> rig_of_cage(const Rig& rig, const Cage& cage) {
  const auto result = std::make_shared<Rig>();
  for (const uint32_t vertex : cage.vertices) {
    result->positions.push_back(rig.positions[vertex]);
    result->add_lists(rig, vertex);
  }
  return result;
}

}  // namespace

std::vector<vec3> Surface::evaluate(std::vector<vec3> cage_points) const {
  const std::vector<vec3> points = stencils.apply(std::move(cage_points));
  std::vector<vec3> positions;
  positions.reserve(vertices.size());
  for (const Vertex& vertex : vertices) {
    vec3& position = positions.emplace_back(points[vertex.point]);
    if (heights.empty()) continue;
    dvec3 normal(0);
    for (const uvec2 wedge : wedges.of(vertex.point))
      normal += cross(dvec3(points[wedge.x] - position), dvec3(points[wedge.y] - position));
    if (normal != dvec3(0)) position += vec3(normalize(normal)) * heights[vertex.point];
  }
  return positions;
}

double count_subdivided_triangles(const Mesh& mesh, const SubdivisionSettings& settings) {
  const double growth = std::pow(4, settings.levels);
  if (settings.scheme == SubdivisionScheme::loop) return double(mesh.triangles.size()) * growth;
  // The first level makes a quad for each corner.
  const size_t corners =
      mesh.polygons.sizes.empty() ? 3 * mesh.triangles.size() : mesh.polygons.corners.size();
  return double(corners) * growth / 2;
}

std::shared_ptr<const Mesh> subdivide(const Mesh& mesh, const SubdivisionSettings& settings) {
  const auto surface = std::make_shared<Surface>();
  surface->cage = make_cage(mesh, settings.scheme == SubdivisionScheme::loop, settings.crease_angle);
  if (surface->cage.sizes.empty()) return nullptr;
  Mesh result{.surface = surface};
  {
    SurfaceBuilder builder(refine(surface->cage, settings.scheme, settings.levels), *surface);
    builder.add_vertices(!mesh.tangents.empty());
    builder.add_triangles(result);
  }
  result.uvs[0] = first_uvs(*surface);
  if (settings.height_map && !result.uvs[0].empty())
    surface->heights = point_heights(*surface, result.uvs[0], settings);
  result.positions = surface->evaluate(surface->cage.points);
  for (const vec3 position : result.positions) result.bounds.grow(position);
  if (mesh.rig) result.rig = rig_of_cage(*mesh.rig, surface->cage);
  return std::make_shared<const Mesh>(std::move(result));
}

}  // namespace raykiln
