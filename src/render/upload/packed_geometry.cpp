#include "render/upload/packed_geometry.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <glm/packing.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "render/upload/packed_direction.h"
#include "scene/subdivision/surface.h"

namespace raykiln {
namespace {

constexpr size_t items_per_task = 16384;
/// Beyond this, the products in box and triangle tests leave the range of floats.
constexpr double farthest_coordinate = 1e15;

/// Turns normals as the inverse transpose does, and also works where the transform has no inverse.
glm::dmat3 normal_transform(const dmat4& transform) {
  const glm::dmat3 m(transform);
  return glm::dmat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) *
         (is_mirroring(transform) ? -1.0 : 1.0);
}

/// Where a part's arrays begin.
struct PartOffsets {
  size_t vertex = 0, triangle = 0;
  uint32_t slot = 0;
};

void pack_vertices(const MeshPart& part, size_t first, PackedGeometry& packed) {
  const Mesh& mesh = *part.mesh;
  const glm::dmat3 linear(part.transform), for_normals = normal_transform(part.transform);
  const bool mirroring = is_mirroring(part.transform);
  parallel_for(mesh.positions.size(), items_per_task, [&](size_t i) {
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

void pack_triangles(const MeshPart& part, PartOffsets first, PackedGeometry& packed) {
  const Mesh& mesh = *part.mesh;
  const bool mirroring = is_mirroring(part.transform);
  parallel_for(mesh.triangles.size(), items_per_task, [&](size_t i) {
    uvec3 indices = mesh.triangles[i] + uint32_t(first.vertex);
    if (mirroring) std::swap(indices.y, indices.z);
    packed.triangles[first.triangle + i] = {indices.x, indices.y, indices.z, first.slot + mesh.slot_of(i)};
  });
}

std::vector<uint32_t> slot_marks(const std::vector<MeshPart>& parts) {
  std::vector<uint32_t> marks;
  for (const MeshPart& part : parts)
    for (const bool is_cutout : part.cutouts) marks.push_back(is_cutout ? RK_SLOT_CUTOUT : 0);
  return marks;
}

bool has_vertex_extras(const Mesh& mesh) {
  const auto has_face_varying = [&](FaceVaryingKind kind) {
    return !mesh.surface->paint[size_t(kind)].vertices.empty();
  };
  if (mesh.surface)
    return has_face_varying(FaceVaryingKind::second_uv) || has_face_varying(FaceVaryingKind::color);
  return !mesh.uvs[1].empty() || !mesh.colors.empty();
}

}  // namespace

size_t PackedGeometry::bytes() const {
  return std::span(records).size_bytes() + std::span(triangles).size_bytes() +
         std::span(vertices).size_bytes() + std::span(vertex_extras).size_bytes();
}

PackedGeometry pack_geometry(std::vector<MeshPart> parts, ProgramCache* programs, BuiltBuffers* kept) {
  PackedGeometry packed{std::move(parts)};
  std::vector<PartOffsets> offsets(1);
  bool has_extras = false;
  for (const MeshPart& part : packed.parts) {
    const PartOffsets first = offsets.back();
    packed.first_triangles.push_back(first.triangle);
    offsets.push_back({first.vertex + part.mesh->positions.size(),
                       first.triangle + part.mesh->triangles.size(),
                       first.slot + uint32_t(part.cutouts.size())});
    has_extras |= has_vertex_extras(*part.mesh);
  }
  packed.triangles = large_vector<RkTriangle>(offsets.back().triangle);
  packed.vertices = large_vector<RkVertex>(offsets.back().vertex);
  packed.vertex_extras = large_vector<RkVertexExtra>(has_extras ? packed.vertices.size() : 0);
  parallel_for(packed.parts.size(), 1, [&](size_t i) {
    pack_vertices(packed.parts[i], offsets[i].vertex, packed);
    pack_triangles(packed.parts[i], offsets[i], packed);
  });

  packed.slot_marks = slot_marks(packed.parts);
  bvh::Bvh built = build_mesh_bvh(packed.build_mesh(), programs, kept);
  if (packed.deforms()) {
    packed.refit = plan_refit(built.records, packed.build_mesh());
    built.records.resize(built.records.size() * 5 / 4 + 16);
  }
  packed.records = std::move(built.records);
  packed.bounds = built.bounds;
  packed.stack_depth = built.stack_depth;
  return packed;
}

}  // namespace raykiln
