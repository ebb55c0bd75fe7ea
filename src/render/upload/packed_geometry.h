#pragma once

#include "render/deform/refit_plan.h"
#include "render/upload/geometry_plan.h"

namespace raykiln {

/// One BVH with the triangles and vertices of its meshes, as the device reads them. Indices count from the
/// start of its own arrays, and slots from that of its first part.
struct PackedGeometry {
  std::vector<MeshPart> parts;
  std::vector<bvh::Record> records;  ///< The root comes first.
  std::vector<RkTriangle> triangles;
  std::vector<RkVertex> vertices;
  std::vector<RkVertexExtra> vertex_extras;  ///< Empty unless a mesh has any.
  std::vector<uint32_t> first_triangles;     ///< For each part.
  std::vector<uint32_t> slot_marks;
  Box bounds;
  int stack_depth = 0;
  /// Of a mesh that deforms. A Deformer moves its corners and boxes, and has records to spare for a BVH
  /// that is built again.
  RefitPlan refit;

  bool deforms() const { return parts.size() == 1 && parts[0].mesh->deforms(); }
  BuildMesh build_mesh() const { return {triangles, vertices, slot_marks, deforms()}; }
  size_t bytes() const;
};

/// `programs` and `kept` are as for build_mesh_bvh. A mesh that deforms must be the only part.
PackedGeometry pack_geometry(std::vector<MeshPart> parts, ProgramCache* programs = nullptr,
                             BuiltBuffers* kept = nullptr);

}  // namespace raykiln
