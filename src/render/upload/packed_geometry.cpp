#include "render/upload/packed_geometry.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <glm/packing.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "scene/subdivision/surface.h"

namespace raykiln {
namespace {

using Part = GeometryPlan::Part;

constexpr size_t items_a_task = 16384;
/// Beyond this, the products in box and triangle tests leave the range of floats.
constexpr double farthest_coordinate = 1e15;

uint32_t pack_direction(dvec3 direction) {
  const double sum = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
  if (!(sum > 0 && std::isfinite(sum))) return RK_NO_DIRECTION;
  vec2 flat = dvec2(direction) / sum;
  if (direction.z < 0)
    flat = (1.0f - abs(vec2(flat.y, flat.x))) * vec2(flat.x >= 0 ? 1 : -1, flat.y >= 0 ? 1 : -1);
  return glm::packSnorm2x16(flat);
}

/// Turns normals as the inverse transpose does, and also works where the transform has no inverse.
glm::dmat3 normal_transform(const dmat4& transform) {
  const glm::dmat3 m(transform);
  return glm::dmat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) *
         (is_mirroring(transform) ? -1.0 : 1.0);
}

/// Where a part's arrays begin.
struct PartOffsets {
  size_t vertex, triangle;
};

void pack_vertices(const Part& part, size_t first, PackedGeometry& packed) {
  const Mesh& mesh = *part.mesh;
  const glm::dmat3 linear(part.transform), for_normals = normal_transform(part.transform);
  const bool mirroring = is_mirroring(part.transform);
  parallel_for(mesh.positions.size(), items_a_task, [&](size_t i) {
    const dvec3 position = part.transform * dvec4(mesh.positions[i], 1);
    // The device clamps the vertices that it makes.
    if (!mesh.deforms() && !(max_component(abs(position)) < farthest_coordinate))
      throw Error("a vertex lies at ({:g}, {:g}, {:g}), beyond the limit of {:g}", position.x, position.y,
                  position.z, farthest_coordinate);
    const vec2 uv = mesh.uvs[0].empty() ? vec2(0) : mesh.uvs[0][i];
    RkVertex& vertex = packed.vertices[first + i];
    vertex = {position, RK_NO_DIRECTION, uv.x, uv.y, RK_NO_DIRECTION};
    if (!mesh.normals.empty()) vertex.normal = pack_direction(for_normals * dvec3(mesh.normals[i]));
    if (!mesh.tangents.empty()) vertex.tangent = pack_direction(linear * dvec3(mesh.tangents[i]));
    if (vertex.tangent != RK_NO_DIRECTION)
      vertex.tangent = (vertex.tangent & ~1u) | ((mesh.tangents[i].w < 0) != mirroring ? 1u : 0u);
    if (packed.vertex_extras.empty()) return;
    const vec2 second = mesh.uvs[1].empty() ? uv : mesh.uvs[1][i];
    const vec4 color = mesh.colors.empty() ? vec4(1) : mesh.colors[i];
    packed.vertex_extras[first + i] = {second.x, second.y, glm::packUnorm2x16({color.r, color.g}),
                                       glm::packUnorm2x16({color.b, color.a})};
  });
}

void pack_triangles(const Part& part, PartOffsets first, PackedGeometry& packed) {
  const Mesh& mesh = *part.mesh;
  const bool mirroring = is_mirroring(part.transform);
  parallel_for(mesh.triangles.size(), items_a_task, [&](size_t i) {
    uvec3 indices = mesh.triangles[i] + uint32_t(first.vertex);
    if (mirroring) std::swap(indices.y, indices.z);
    packed.triangles[first.triangle + i] = {indices.x, indices.y, indices.z, part.first_slot + mesh.slot_of(i)};
  });
}

/// One BVH over consecutive parts, with its triangle records filled in.
bvh::Bvh build_bvh(std::span<const Part> parts, std::span<const PartOffsets> offsets,
                     PackedGeometry& packed) {
  const size_t first = offsets.front().triangle;
  std::vector<bvh::Triangle> corners(offsets.back().triangle - first);
  parallel_for(parts.size(), 1, [&](size_t i) {
    pack_vertices(parts[i], offsets[i].vertex, packed);
    pack_triangles(parts[i], offsets[i], packed);
  });
  parallel_for(corners.size(), items_a_task, [&](size_t i) {
    const RkTriangle& triangle = packed.triangles[first + i];
    corners[i] = {packed.vertices[triangle.a].position, packed.vertices[triangle.b].position, packed.vertices[triangle.c].position};
  });

  bvh::Bvh built = bvh::build_triangle_bvh(corners);
  parallel_for(built.records.size(), items_a_task, [&](size_t record) {
    if (built.primitives[record] == RK_NONE) return;
    const uint32_t triangle = first + built.primitives[record];
    const auto after =
        std::upper_bound(offsets.begin(), offsets.end(), triangle,
                         [](size_t index, const PartOffsets& part) { return index < part.triangle; });
    const Part& part = parts[after - offsets.begin() - 1];
    const uint32_t marked_slot = part.marked_slot(triangle - after[-1].triangle);
    const auto& [a, b, c] = corners[built.primitives[record]];
    built.records[record].triangle = {a, triangle, b, marked_slot, c};
  });
  return built;
}

bvh::Bvh build_deforming_bvh(const Part& part, PartOffsets first, PackedGeometry& packed,
                               PackedGeometry::DeformingPart& deforming) {
  const Mesh& mesh = *part.mesh;
  pack_vertices(part, first.vertex, packed);
  pack_triangles(part, first, packed);
  RefittableBvh built = build_refittable_bvh(part, first.triangle, mesh.positions);
  deforming.refit = std::move(built.plan);
  deforming.record_room = built.bvh.records.size() * 5 / 4 + 16;
  built.bvh.records.resize(deforming.record_room);
  return std::move(built.bvh);
}

bool has_vertex_extras(const Mesh& mesh) {
  const auto has_paint = [&](PaintKind kind) { return !mesh.surface->paint[size_t(kind)].vertices.empty(); };
  if (mesh.surface) return has_paint(PaintKind::second_uv) || has_paint(PaintKind::color);
  return !mesh.uvs[1].empty() || !mesh.colors.empty();
}

PackedGeometry::TreeRoot append_bvh(bvh::Bvh built, std::vector<bvh::Record>& records) {
  const PackedGeometry::TreeRoot root{uint32_t(records.size()), built.bounds, built.stack_depth};
  if (records.empty())
    records = std::move(built.records);
  else
    records.insert(records.end(), built.records.begin(), built.records.end());
  return root;
}

}  // namespace

PackedGeometry pack_geometry(GeometryPlan plan) {
  PackedGeometry packed{std::move(plan)};
  const auto &merged = packed.plan.merged, &shared = packed.plan.shared;
  std::vector<PartOffsets> offsets{{0, 0}};
  bool has_extras = false;
  for (const auto* parts : {&merged, &shared})
    for (const Part& part : *parts) {
      const Mesh& mesh = *part.mesh;
      const PartOffsets first = offsets.back();
      (parts == &merged ? packed.first_merged_triangles : packed.first_shared_triangles)
          .push_back(first.triangle);
      offsets.push_back({first.vertex + mesh.positions.size(), first.triangle + mesh.triangles.size()});
      has_extras |= has_vertex_extras(mesh);
      if (!mesh.deforms()) continue;
      packed.deforming.push_back(
          {size_t(&part - shared.data()), uint32_t(first.vertex), uint32_t(packed.deforming_vertices)});
      packed.deforming_vertices += mesh.positions.size();
    }
  // References have 29 bits for a record, and a triangle takes up to about two.
  constexpr size_t most_triangles = 200'000'000;
  if (offsets.back().triangle > most_triangles)
    throw Error("the scene has {} distinct triangles; the limit is {}", offsets.back().triangle,
                most_triangles);
  packed.triangles.resize(offsets.back().triangle);
  packed.vertices.resize(offsets.back().vertex);
  packed.vertex_extras.resize(has_extras ? packed.vertices.size() : 0);

  const std::span<const PartOffsets> all_offsets(offsets);
  std::vector<bvh::Bvh> bvhs(1 + shared.size());
  std::vector<PackedGeometry::DeformingPart*> deforming(shared.size());
  for (PackedGeometry::DeformingPart& part : packed.deforming) deforming[part.part] = &part;
  const auto build_shared = [&](size_t i) {
    const auto own_offsets = all_offsets.subspan(merged.size() + i, 2);
    return deforming[i] ? build_deforming_bvh(shared[i], own_offsets[0], packed, *deforming[i])
                        : build_bvh({&shared[i], 1}, own_offsets, packed);
  };
  parallel_for(bvhs.size(), 1, [&](size_t i) {
    bvhs[i] =
        i == 0 ? build_bvh(merged, all_offsets.first(merged.size() + 1), packed) : build_shared(i - 1);
  });
  packed.merged_root = append_bvh(std::move(bvhs[0]), packed.records);
  for (size_t i = 1; i < bvhs.size(); ++i)
    packed.shared_roots.push_back(append_bvh(std::move(bvhs[i]), packed.records));
  return packed;
}

std::shared_ptr<const PackedGeometry> GeometryCache::get(GeometryPlan plan) {
  const std::lock_guard lock(mutex_);
  if (!last_ || last_->plan != plan) last_ = std::make_shared<PackedGeometry>(pack_geometry(std::move(plan)));
  return last_;
}

}  // namespace raykiln
