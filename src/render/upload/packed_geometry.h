#pragma once

#include "render/deform/refit_plan.h"
#include "render/program_cache.h"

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
  Box bounds;
  int stack_depth = 0;
  /// Of a mesh that deforms. A Deformer fills in its corners and boxes, and has records to spare for a BVH
  /// that is built again.
  RefitPlan refit;

  bool deforms() const { return parts.size() == 1 && parts[0].mesh->deforms(); }
  size_t bytes() const;
};

/// Builds the BVH: on the device of `programs` where that is faster, and otherwise on the host. A mesh that
/// deforms must be the only part.
PackedGeometry pack_geometry(std::vector<MeshPart> parts, ProgramCache* programs = nullptr);

}  // namespace raykiln
