#include "scene/subdivision/cage.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numeric>
#include <tuple>

namespace raykiln {
namespace {

/// For each of `count` items, the first one that has the same key.
template <class KeyOf>
std::vector<uint32_t> first_equals(size_t count, const KeyOf& key_of) {
  std::vector<uint32_t> order(count), firsts(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return key_of(a) < key_of(b); });
  for (size_t i = 0; i < count; ++i)
    firsts[order[i]] = i > 0 && key_of(order[i]) == key_of(order[i - 1]) ? firsts[order[i - 1]] : order[i];
  return firsts;
}

class CageBuilder {
 public:
  explicit CageBuilder(const Mesh& mesh) : mesh_(mesh), numbers_(mesh.sources) {
    const std::vector<vec3>& places = mesh.rig ? mesh.rig->positions : mesh.positions;
    if (numbers_.empty())
      numbers_ = first_equals(places.size(),
                              [&](uint32_t i) { return std::tuple(places[i].x, places[i].y, places[i].z); });
  }

  /// Welding can fold an edge to nothing, as at the poles of a globe.
  void add_face(std::span<const uint32_t> vertices, uint32_t slot) {
    const size_t first = corner_vertices_.size();
    for (size_t i = 0; i < vertices.size(); ++i)
      if (numbers_[vertices[i]] != numbers_[vertices[(i + 1) % vertices.size()]])
        corner_vertices_.push_back(vertices[i]);
    if (corner_vertices_.size() < first + 3) return corner_vertices_.resize(first);
    cage_.sizes.push_back(int(corner_vertices_.size() - first));
    cage_.slots.push_back(slot);
  }

  Cage finish() {
    number_points();
    add_paint(FaceVaryingKind::first_uv, mesh_.uvs[0]);
    add_paint(FaceVaryingKind::second_uv, mesh_.uvs[1]);
    add_paint(FaceVaryingKind::color, mesh_.colors);
    for (const Crease& crease : mesh_.polygons.creases) {
      const auto from = cage_.find_point(crease.from), to = cage_.find_point(crease.to);
      if (from && to) cage_.creases.push_back({*from, *to, crease.sharpness});
    }
    return std::move(cage_);
  }

 private:
  void number_points() {
    std::vector<uint32_t>& numbers = cage_.numbers;
    for (const uint32_t vertex : corner_vertices_) numbers.push_back(numbers_[vertex]);
    std::sort(numbers.begin(), numbers.end());
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    cage_.points.resize(numbers.size());
    cage_.vertices.resize(numbers.size());
    for (const uint32_t vertex : corner_vertices_) {
      const size_t point =
          std::lower_bound(numbers.begin(), numbers.end(), numbers_[vertex]) - numbers.begin();
      cage_.corners.push_back(int(point));
      cage_.points[point] = mesh_.positions[vertex];
      cage_.vertices[point] = vertex;
    }
  }

  template <class Vector>
  void add_paint(FaceVaryingKind kind, const std::vector<Vector>& values) {
    if (values.empty()) return;
    const std::vector<uint32_t> firsts = first_equals(corner_vertices_.size(), [&](uint32_t corner) {
      std::array<float, Vector::length()> value;
      std::copy_n(&values[corner_vertices_[corner]].x, value.size(), value.begin());
      return std::pair(cage_.corners[corner], value);
    });
    Cage::FaceVarying& paint = cage_.paint[size_t(kind)];
    for (size_t corner = 0; corner < firsts.size(); ++corner) {
      const bool is_new = firsts[corner] == corner;
      paint.corners.push_back(is_new ? int(paint.values.size()) / Vector::length()
                                     : paint.corners[firsts[corner]]);
      const float* value = &values[corner_vertices_[corner]].x;
      if (is_new) paint.values.insert(paint.values.end(), value, value + Vector::length());
    }
  }

  const Mesh& mesh_;
  std::vector<uint32_t> numbers_;  ///< For each vertex.
  std::vector<uint32_t> corner_vertices_;
  Cage cage_;
};

void crease_by_angle(float degrees, Cage& cage) {
  struct Side {
    std::pair<int, int> ends;
    dvec3 normal;
  };
  std::vector<Side> sides;
  cage.for_each_face([&](size_t first, size_t size) {
    const auto point = [&](size_t i) { return cage.corners[first + i % size]; };
    const auto spoke = [&](size_t i) { return dvec3(cage.points[point(i)] - cage.points[point(0)]); };
    dvec3 normal(0);
    for (size_t i = 1; i + 1 < size; ++i) normal += cross(spoke(i), spoke(i + 1));
    for (size_t i = 0; i < size; ++i)
      sides.push_back({std::minmax({point(i), point(i + 1)}), normalize(normal)});
  });
  const std::vector<uint32_t> firsts = first_equals(sides.size(), [&](uint32_t i) { return sides[i].ends; });
  // The slack keeps edges of exactly that angle smooth, whatever the rounding.
  const double min_cosine = std::cos(glm::radians(double(degrees))) - 1e-6;
  std::vector<Crease> creases;
  for (size_t i = 0; i < sides.size(); ++i)
    if (dot(sides[i].normal, sides[firsts[i]].normal) < min_cosine)
      creases.push_back({uint32_t(sides[i].ends.first), uint32_t(sides[i].ends.second), Crease::sharp});
  // The file's own creases come last, and so prevail.
  cage.creases.insert(cage.creases.begin(), creases.begin(), creases.end());
}

}  // namespace

std::optional<uint32_t> Cage::find_point(uint32_t number) const {
  const auto found = std::lower_bound(numbers.begin(), numbers.end(), number);
  if (found == numbers.end() || *found != number) return std::nullopt;
  return found - numbers.begin();
}

Cage make_cage(const Mesh& mesh, bool triangles_only, float crease_angle) {
  CageBuilder builder(mesh);
  const Polygons& polygons = mesh.polygons;
  if (triangles_only || polygons.sizes.empty()) {
    for (size_t i = 0; i < mesh.triangles.size(); ++i)
      builder.add_face({&mesh.triangles[i].x, 3}, mesh.slot_of(i));
  } else {
    for (size_t i = 0, first = 0; i < polygons.sizes.size(); first += polygons.sizes[i++])
      builder.add_face({&polygons.corners[first], polygons.sizes[i]}, polygons.slots[i]);
  }
  Cage cage = builder.finish();
  if (crease_angle < 180) crease_by_angle(crease_angle, cage);
  return cage;
}

}  // namespace raykiln
