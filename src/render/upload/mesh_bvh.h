#pragma once

#include "bvh/bvh.h"
#include "render/program_cache.h"
#include "render/scene_buffers.h"

namespace raykiln {

/// Triangles as the device reads them.
struct BuildMesh {
  std::span<const RkTriangle> triangles;
  std::span<const RkVertex> vertices;
  std::span<const uint32_t> slot_marks;  ///< For each slot, RK_SLOT_CUTOUT or 0.
  bool deforms = false;  ///< Then each triangle is in exactly one leaf, even if it has no area now.

  bvh::Triangle corners(size_t index) const {
    const RkTriangle& triangle = triangles[index];
    return {vertices[triangle.a].position, vertices[triangle.b].position, vertices[triangle.c].position};
  }
  Box box(size_t index) const {
    Box bounds;
    for (const vec3 corner : corners(index)) bounds.grow(corner);
    return bounds;
  }
};

/// What a build leaves on its device, which saves uploading the same again.
struct BuiltBuffers {
  BufferPointer records, triangles, vertices;
};

/// Builds on the device of `programs` where that is faster, and otherwise on the host. The triangles' records
/// are filled in. `kept` gets the device's buffers if the device has built it.
bvh::Bvh build_mesh_bvh(const BuildMesh& mesh, ProgramCache* programs, BuiltBuffers* kept = nullptr);

}  // namespace raykiln
