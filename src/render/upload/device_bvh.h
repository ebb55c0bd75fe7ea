#pragma once

#include "render/upload/mesh_bvh.h"

namespace raykiln {

/// Whether the device builds so many triangles sooner than the host would, and has the memory.
bool builds_on_device(const compute::Device& device, size_t triangles);

/// As build_mesh_bvh. It has no `primitives`, and is the same in every run. There is none if it would be too
/// deep, or has under two triangles: those are the host's to build.
std::optional<bvh::Bvh> build_bvh_on_device(ProgramCache& programs, const BuildMesh& mesh,
                                            BuiltBuffers* kept = nullptr);

}  // namespace raykiln
