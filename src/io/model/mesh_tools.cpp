#include "io/model/mesh_tools.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/limits.h"

namespace raykiln {
namespace {

/// Within this many of its own sizes from the origin, a model loses at most four bits.
constexpr double near_origin = 8;

template <class T>
void append_attribute(std::vector<T>& values, const std::vector<T>& more, size_t before, size_t after,
                      T neutral) {
  if (values.empty() && more.empty()) return;
  values.resize(before, neutral);
  values.insert(values.end(), more.begin(), more.end());
  values.resize(after, neutral);
}

template <class T>
void duplicate_value(std::vector<T>& values, uint32_t index) {
  if (!values.empty()) values.push_back(values[index]);
}

template <class T>
void drop_if_all(std::vector<T>& values, T neutral) {
  if (std::all_of(values.begin(), values.end(), [&](const T& value) { return value == neutral; }))
    values = std::vector<T>();
}

void repair_attributes(Mesh& mesh) {
  for (vec3& normal : mesh.normals) {
    const float size = length(normal);
    normal = std::isnormal(size) ? normal / size : vec3(0);
  }
  for (auto& set : mesh.uvs)
    for (vec2& uv : set)
      if (!std::isfinite(uv.x + uv.y)) uv = vec2(0);
  for (vec4& color : mesh.colors)
    color = std::isfinite(color.x + color.y + color.z + color.w) ? clamp(color, 0.0f, 1.0f) : vec4(1);
  drop_if_all(mesh.normals, vec3(0));
  drop_if_all(mesh.colors, vec4(1));
}

void keep_usable_polygons(const std::vector<uint8_t>& usable, Polygons& polygons) {
  Polygons kept{.creases = std::move(polygons.creases)};
  auto corner = polygons.corners.begin();
  for (size_t i = 0; i < polygons.sizes.size(); corner += polygons.sizes[i++]) {
    const auto end = corner + polygons.sizes[i];
    if (!std::all_of(corner, end, [&](uint32_t vertex) { return usable[vertex]; })) continue;
    kept.sizes.push_back(polygons.sizes[i]);
    kept.slots.push_back(polygons.slots[i]);
    kept.corners.insert(kept.corners.end(), corner, end);
  }
  polygons = std::move(kept);
}

}  // namespace

void append_mesh(Mesh& mesh, Mesh&& part, uint32_t slot) {
  const size_t before = mesh.positions.size(), after = before + part.positions.size();
  const size_t triangles_before = mesh.triangles.size(), triangles = triangles_before + part.triangles.size();
  if (after > limits::mesh_vertices || triangles > limits::mesh_triangles)
    throw Error("a mesh has more than {} vertices or {} triangles", limits::mesh_vertices,
                limits::mesh_triangles);
  if (before == 0) {
    mesh = std::move(part);
  } else {
    append_attribute(mesh.positions, part.positions, before, after, vec3(0));
    append_attribute(mesh.normals, part.normals, before, after, vec3(0));
    append_attribute(mesh.tangents, part.tangents, before, after, vec4(0));
    for (int set = 0; set < 2; ++set) append_attribute(mesh.uvs[set], part.uvs[set], before, after, vec2(0));
    append_attribute(mesh.colors, part.colors, before, after, vec4(1));
    for (const uvec3 triangle : part.triangles) mesh.triangles.push_back(triangle + uint32_t(before));
    for (const uint32_t size : part.polygons.sizes) mesh.polygons.sizes.push_back(size);
    for (const uint32_t corner : part.polygons.corners) mesh.polygons.corners.push_back(corner + before);
  }
  mesh.polygons.slots.resize(mesh.polygons.sizes.size(), slot);
  if (slot == 0 && mesh.slots.empty()) return;
  mesh.slots.resize(triangles_before, 0);
  mesh.slots.resize(triangles, slot);
}

uint32_t duplicate_vertex(Mesh& mesh, uint32_t vertex) {
  duplicate_value(mesh.positions, vertex);
  duplicate_value(mesh.normals, vertex);
  duplicate_value(mesh.tangents, vertex);
  for (auto& set : mesh.uvs) duplicate_value(set, vertex);
  duplicate_value(mesh.colors, vertex);
  duplicate_value(mesh.sources, vertex);
  return uint32_t(mesh.positions.size() - 1);
}

size_t repair_mesh(Mesh& mesh) {
  std::vector<uint8_t> usable(mesh.positions.size()), used(mesh.positions.size());
  for (size_t i = 0; i < usable.size(); ++i) usable[i] = is_usable_position(mesh.positions[i]);

  size_t kept = 0;
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const uvec3 triangle = mesh.triangles[i];
    if (!usable[triangle.x] || !usable[triangle.y] || !usable[triangle.z]) continue;
    used[triangle.x] = used[triangle.y] = used[triangle.z] = true;
    if (!mesh.slots.empty()) mesh.slots[kept] = mesh.slots[i];
    mesh.triangles[kept++] = triangle;
  }
  const size_t dropped = mesh.triangles.size() - kept;
  mesh.triangles.resize(kept);
  if (!mesh.slots.empty()) mesh.slots.resize(kept);
  drop_if_all(mesh.slots, 0u);
  if (dropped > 0) keep_usable_polygons(usable, mesh.polygons);

  mesh.bounds = {};
  for (size_t i = 0; i < used.size(); ++i)
    if (used[i]) mesh.bounds.grow(mesh.positions[i]);
  // A stray vertex must not widen the bounds that others compute from all positions.
  for (size_t i = 0; i < used.size(); ++i)
    if (!used[i]) mesh.positions[i] = kept ? mesh.positions[mesh.triangles[0].x] : vec3(0);
  repair_attributes(mesh);
  return dropped;
}

bool is_usable_position(const dvec3& position) {
  return std::abs(position.x) + std::abs(position.y) + std::abs(position.z) < limits::coordinate;
}

dvec3 local_origin(std::span<const dvec3> positions) {
  // The median of a sample, which a few placeholder vertices at (0, 0, 0) do not move.
  constexpr size_t samples = 4096;
  std::vector<dvec3> sample;
  for (size_t i = 0; i < positions.size(); i += positions.size() / samples + 1)
    if (is_usable_position(positions[i])) sample.push_back(positions[i]);
  if (sample.empty()) return dvec3(0);
  dvec3 median(0), spread(0);
  for (int axis = 0; axis < 3; ++axis) {
    std::sort(sample.begin(), sample.end(),
              [&](const dvec3& a, const dvec3& b) { return a[axis] < b[axis]; });
    const size_t margin = sample.size() / 4;
    median[axis] = sample[sample.size() / 2][axis];
    spread[axis] = sample[sample.size() - 1 - margin][axis] - sample[margin][axis];
  }
  return max_component(abs(median)) > near_origin * max_component(spread) ? median : dvec3(0);
}

dmat4 translation_matrix(const dvec3& offset) {
  dmat4 matrix(1);
  matrix[3] = dvec4(offset, 1);
  return matrix;
}

}  // namespace raykiln
