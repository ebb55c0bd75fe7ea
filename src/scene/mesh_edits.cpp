#include "scene/mesh_edits.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_set>

#include "core/error.h"
#include "core/parallel.h"

namespace raykiln {
namespace {

constexpr uint32_t no_vertex = UINT32_MAX;
/// At a corner with more faces, such as the middle of a fan, an even choice of them stands for all.
constexpr size_t max_blended_faces = 256;

/// For each vertex, one of those at its position.
std::vector<uint32_t> welded_vertices(const Mesh& mesh) {
  std::vector<uint32_t> order(mesh.positions.size()), welded(order.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t i) {
    return std::tuple(mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z);
  });
  for (size_t i = 0; i < order.size(); ++i)
    welded[order[i]] =
        i > 0 && mesh.positions[order[i]] == mesh.positions[order[i - 1]] ? welded[order[i - 1]] : order[i];
  return welded;
}

uint32_t copy_vertex(const Mesh& from, uint32_t vertex, Mesh& to) {
  const auto copy = [&](const auto& source, auto& target) {
    if (!source.empty()) target.push_back(source[vertex]);
  };
  copy(from.positions, to.positions);
  copy(from.normals, to.normals);
  copy(from.tangents, to.tangents);
  copy(from.uvs[0], to.uvs[0]);
  copy(from.uvs[1], to.uvs[1]);
  copy(from.colors, to.colors);
  copy(from.sources, to.sources);
  to.bounds.grow(to.positions.back());
  return uint32_t(to.positions.size() - 1);
}

void keep_creases(const std::vector<Crease>& creases, Mesh& part) {
  const std::unordered_set<uint32_t> sources(part.sources.begin(), part.sources.end());
  for (const Crease& crease : creases)
    if (sources.contains(crease.from) && sources.contains(crease.to)) part.polygons.creases.push_back(crease);
}

}  // namespace

std::vector<Mesh> connected_parts(const Mesh& mesh, size_t most) {
  std::vector<uint32_t> parents = welded_vertices(mesh);
  const auto root_of = [&](uint32_t vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const uvec3 triangle : mesh.triangles)
    for (const uint32_t other : {triangle.y, triangle.z}) parents[root_of(other)] = root_of(triangle.x);
  std::vector<uint32_t> numbers(parents.size(), no_vertex), copies = numbers;
  uint32_t count = 0;
  for (const uvec3 triangle : mesh.triangles)
    if (uint32_t& number = numbers[root_of(triangle.x)]; number == no_vertex) number = count++;
  if (count > most) throw Error("a mesh has {} loose parts; the limit is {}", count, most);
  if (count < 2) return {};

  std::vector<Mesh> parts(count);
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    uvec3 triangle = mesh.triangles[i];
    Mesh& part = parts[numbers[root_of(triangle.x)]];
    for (int corner = 0; corner < 3; ++corner) {
      uint32_t& copy = copies[triangle[corner]];
      if (copy == no_vertex) copy = copy_vertex(mesh, triangle[corner], part);
      triangle[corner] = copy;
    }
    part.triangles.push_back(triangle);
    if (!mesh.slots.empty()) part.slots.push_back(mesh.slots[i]);
  }
  std::span<const uint32_t> corners = mesh.polygons.corners;
  for (size_t i = 0; i < mesh.polygons.sizes.size(); corners = corners.subspan(mesh.polygons.sizes[i++])) {
    const auto own = corners.first(mesh.polygons.sizes[i]);
    const auto is_copied = [&](uint32_t vertex) {
      return copies[vertex] != no_vertex && root_of(vertex) == root_of(own[0]);
    };
    if (own.empty() || !std::ranges::all_of(own, is_copied)) continue;
    Polygons& polygons = parts[numbers[root_of(own[0])]].polygons;
    polygons.sizes.push_back(own.size());
    polygons.slots.push_back(mesh.polygons.slots[i]);
    for (const uint32_t vertex : own) polygons.corners.push_back(copies[vertex]);
  }
  if (!mesh.polygons.creases.empty())
    for (Mesh& part : parts) keep_creases(mesh.polygons.creases, part);
  return parts;
}

Mesh smoothed(const Mesh& mesh, float degrees) {
  const std::vector<uint32_t> welded = welded_vertices(mesh);
  const auto vertex_of = [&](uint32_t corner) { return mesh.triangles[corner / 3][int(corner % 3)]; };
  std::vector<vec3> faces(mesh.triangles.size());
  std::vector<float> angles(3 * faces.size());
  parallel_for(faces.size(), 4096, [&](size_t i) {
    for (int corner = 0; corner < 3; ++corner) {
      const auto point = [&](int step) {
        return dvec3(mesh.positions[mesh.triangles[i][(corner + step) % 3]]);
      };
      const dvec3 first = point(1) - point(0), second = point(2) - point(0), across = cross(first, second);
      if (!std::isnormal(length(across))) continue;
      faces[i] = normalize(across);
      angles[3 * i + corner] = float(std::atan2(length(across), dot(first, second)));
    }
  });
  std::vector<uint32_t> corners(angles.size());
  std::iota(corners.begin(), corners.end(), 0);
  std::ranges::stable_sort(corners, {}, [&](uint32_t corner) { return welded[vertex_of(corner)]; });

  const float least_cosine = std::cos(glm::radians(degrees)) - 1e-5f;
  Mesh result{.triangles = mesh.triangles, .slots = mesh.slots};
  std::vector<uint32_t> latest(mesh.positions.size(), no_vertex);
  for (size_t first = 0, end = 0; first < corners.size(); first = end) {
    while (end < corners.size() && welded[vertex_of(corners[end])] == welded[vertex_of(corners[first])])
      ++end;
    for (const uint32_t corner : std::span(corners).subspan(first, end - first)) {
      const uint32_t vertex = vertex_of(corner);
      vec3 normal = mesh.normals.empty() ? vec3(0) : mesh.normals[vertex];
      if (normal == vec3(0)) {
        for (size_t i = first; i < end; i += (end - first - 1) / max_blended_faces + 1)
          if (const vec3 face = faces[corners[i] / 3]; dot(face, faces[corner / 3]) >= least_cosine)
            normal += face * angles[corners[i]];
        normal = std::isnormal(length(normal)) ? normalize(normal) : vec3(0);
      }
      uint32_t& copy = latest[vertex];
      if (copy == no_vertex || result.normals[copy] != normal) {
        copy = copy_vertex(mesh, vertex, result);
        result.normals.resize(result.positions.size());
        result.normals[copy] = normal;
      }
      result.triangles[corner / 3][int(corner % 3)] = copy;
    }
  }
  return result;
}

int axis_of_revolution(const Mesh& mesh) {
  // Every normal of a round shape meets its axis, and so has no moment about it.
  const dvec3 centre = (dvec3(mesh.bounds.low) + dvec3(mesh.bounds.high)) / 2.0;
  dvec3 moments(0);
  double scale = 0;
  const size_t stride = mesh.triangles.size() / 100'000 * 2 + 1;
  for (size_t i = 0; i < mesh.triangles.size(); i += stride) {
    const uvec3 corners = mesh.triangles[i];
    const dvec3 a = mesh.positions[corners.x], b = mesh.positions[corners.y], c = mesh.positions[corners.z];
    const dvec3 normal = cross(b - a, c - a), arm = (a + b + c) / 3.0 - centre;
    moments += abs(cross(arm, normal));
    scale += length(arm) * length(normal);
  }
  const int other = moments.x < moments.z ? 0 : 2;
  return 2 * moments[other] + 0.02 * scale < moments.y ? other : 1;
}

}  // namespace raykiln
