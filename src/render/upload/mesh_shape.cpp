#include "render/upload/mesh_shape.h"

#include <glm/matrix.hpp>
#include <map>
#include <mutex>
#include <unordered_map>

namespace raykiln {
namespace {

/// Normals count as parallel if they agree to one part in so many.
constexpr double normal_steps = 256;
/// A surface with more directions is curved.
constexpr size_t max_directions = 4096;
/// Of the surface of panes, the share that is their faces and not their rims.
constexpr double min_face_share = 0.9;

/// Calls `visit(slot, a, b, c)`.
template <class Visit>
void for_each_triangle(const Mesh& mesh, Visit visit) {
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const uvec3 corners = mesh.triangles[i];
    visit(mesh.slot_of(i), dvec3(mesh.positions[corners.x]), dvec3(mesh.positions[corners.y]),
          dvec3(mesh.positions[corners.z]));
  }
}

/// What `measure` gives for a slot of the mesh, or else an empty value.
template <class Value>
std::shared_ptr<const Value> cached(const std::shared_ptr<const Mesh>& mesh, uint32_t slot,
                                    std::vector<Value> (*measure)(const Mesh&)) {
  static std::mutex mutex;
  static std::map<std::weak_ptr<const Mesh>, std::shared_ptr<std::vector<Value>>, std::owner_less<>> results;
  static size_t sweep_at = 0;
  const std::lock_guard lock(mutex);
  auto found = results.find(mesh);
  if (found == results.end()) {
    if (results.size() >= sweep_at) {
      std::erase_if(results, [](const auto& entry) { return entry.first.expired(); });
      sweep_at = 2 * results.size();
    }
    found = results.emplace(mesh, std::make_shared<std::vector<Value>>(measure(*mesh))).first;
  }
  if (slot >= found->second->size()) return std::make_shared<Value>();
  return {found->second, &(*found->second)[slot]};
}

std::vector<Shape> measure_shapes(const Mesh& mesh) {
  std::vector<Shape> shapes;
  const dvec3 centre = mesh.bounds.centre();
  for_each_triangle(mesh, [&](uint32_t slot, dvec3 a, dvec3 b, dvec3 c) {
    if (slot >= shapes.size()) shapes.resize(slot + 1);
    Shape& shape = shapes[slot];
    const dvec3 normal = cross(b - a, c - a) / 2.0;
    shape.bounds.grow({glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))});
    shape.area += length(normal);
    shape.area_vector += normal;
    shape.volume += dot(a - centre, normal) / 3;
  });
  for (Shape& shape : shapes)
    if (shape.area > 0) shape.volume -= dot(shape.bounds.centre() - centre, shape.area_vector) / 3;
  return shapes;
}

/// The triangles that look along one axis, either way.
struct ParallelFaces {
  dvec3 axis{0};
  double front_area = 0, back_area = 0;
  double front_moment = 0, back_moment = 0;  ///< Sums of area times height along the axis.
  double width = 0;                          ///< The greatest of the triangles' least altitudes.
};

/// By the rounded axis. A curved surface has too many.
using FaceDirections = std::unordered_map<int64_t, ParallelFaces>;

std::vector<FaceDirections> measure_directions(const Mesh& mesh) {
  std::vector<FaceDirections> slots;
  for_each_triangle(mesh, [&](uint32_t slot, dvec3 a, dvec3 b, dvec3 c) {
    if (slot >= slots.size()) slots.resize(slot + 1);
    const dvec3 normal = cross(b - a, c - a);
    const double area = length(normal) / 2;
    if (!(area > 0) || slots[slot].size() > max_directions) return;
    const dvec3 steps = round(normal * (normal_steps / (2 * area)));
    const auto key = int64_t(dot(steps, dvec3(1 << 20, 1 << 10, 1)));
    ParallelFaces& faces = slots[slot][std::abs(key)];
    if (faces.width == 0) faces.axis = normalize(key > 0 ? normal : -normal);
    (key > 0 ? faces.front_area : faces.back_area) += area;
    (key > 0 ? faces.front_moment : faces.back_moment) += area * dot(faces.axis, a + b + c) / 3;
    faces.width = std::max(faces.width, 2 * area / std::max({length(b - a), length(c - b), length(a - c)}));
  });
  for (FaceDirections& directions : slots)
    if (directions.size() > max_directions) directions = {};
  return slots;
}

/// Takes normals to the world, and scales them as areas are scaled.
glm::dmat3 cofactors(const glm::dmat3& m) {
  return {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
}

/// The smaller singular value of `m` within the plane that has this unit normal.
double least_stretch(const glm::dmat3& m, const dvec3& normal) {
  const dvec3 tangent = normalize(cross(normal, std::abs(normal.x) < 0.5 ? dvec3(1, 0, 0) : dvec3(0, 1, 0)));
  const dvec3 u = m * tangent, v = m * cross(normal, tangent);
  const double squares = dot(u, u) + dot(v, v), product = length(cross(u, v));
  return (std::sqrt(squares + 2 * product) - std::sqrt(std::max(squares - 2 * product, 0.0))) / 2;
}

}  // namespace

Shape local_shape(const Object& object, uint32_t slot) { return *cached(object.mesh, slot, measure_shapes); }

Shape placed_shape(const Object& object, uint32_t slot) {
  const Shape local = local_shape(object, slot);
  const glm::dmat3 linear(object.transform);
  const double scale = determinant(linear);
  Shape placed{.area = local.area * std::cbrt(scale * scale),
               .volume = local.volume * std::abs(scale),
               .area_vector = cofactors(linear) * local.area_vector * (scale < 0 ? -1.0 : 1.0)};
  if (local.area > 0)
    for (int corner = 0; corner < 8; ++corner)
      placed.bounds.grow(object.transform * dvec4(local.bounds.corner(corner), 1));
  return placed;
}

float pane_thickness(const Object& object, uint32_t slot) {
  const auto directions = cached(object.mesh, slot, measure_directions);
  const glm::dmat3 linear(object.transform), for_normals = cofactors(linear);
  double whole_area = 0, pane_area = 0, weighted_thickness = 0;
  for (const auto& [key, faces] : *directions)
    whole_area += (faces.front_area + faces.back_area) * length(for_normals * faces.axis);
  for (const auto& [key, faces] : *directions) {
    const double both = faces.front_area + faces.back_area, growth = length(for_normals * faces.axis);
    if (!(std::abs(faces.front_area - faces.back_area) < 0.01 * both)) continue;
    const double thickness = (faces.front_moment / faces.front_area - faces.back_moment / faces.back_area) *
                             std::abs(determinant(linear)) / growth;
    // Panes that face several ways must be told from rods and from a heap of cubes.
    const double side = least_stretch(linear, faces.axis) * faces.width;
    if (!(thickness > 0) || (both * growth < min_face_share * whole_area && thickness > 0.1 * side)) continue;
    pane_area += both * growth;
    weighted_thickness += both * growth * thickness;
  }
  return pane_area > min_face_share * whole_area ? float(weighted_thickness / pane_area) : 0;
}

int count_exits(const Mesh& mesh, uint32_t slot, dvec3 origin, dvec3 direction) {
  int exits = 0;
  for_each_triangle(mesh, [&](uint32_t own_slot, dvec3 a, dvec3 b, dvec3 c) {
    if (own_slot != slot) return;
    a -= origin, b -= origin, c -= origin;
    const dvec3 sides(dot(cross(a, b), direction), dot(cross(b, c), direction), dot(cross(c, a), direction));
    const int sign = all(greaterThan(sides, dvec3(0))) - all(lessThan(sides, dvec3(0)));
    if (sign != 0 && dot(cross(a, b), c) * sign > 0) exits += sign;
  });
  return exits;
}

}  // namespace raykiln
