#pragma once

#include "bvh/bvh.h"
#include "render/program_cache.h"

namespace raykiln {

/// Triangles as the device reads them.
struct BuildMesh {
  std::span<const RkTriangle> triangles;
  std::span<const RkVertex> vertices;
  std::span<const uint32_t> slot_marks;  ///< For each slot, RK_SLOT_CUTOUT or 0.

  bvh::Triangle corners(size_t index) const {
    const RkTriangle& triangle = triangles[index];
    return {vertices[triangle.a].position, vertices[triangle.b].position, vertices[triangle.c].position};
  }
};

/// Whether the device builds so many triangles sooner than the host would, and has the memory.
bool builds_on_device(const compute::Device& device, size_t triangles);

/// As bvh::build_triangle_bvh, but its triangles' records are filled in, and it has no `primitives`. It is
/// the same in every run. There is none if it would be too deep, or has under two triangles: those are the
/// host's to build.
std::optional<bvh::Bvh> build_bvh_on_device(ProgramCache& programs, const BuildMesh& mesh);

}  // namespace raykiln
