#pragma once

#include "render/upload/light_candidate.h"
#include "render/upload/packed_objects.h"

namespace raykiln {

/// Whether its triangles are lights.
/// Appends a light for each emissive triangle, and sets each object's `first_emitter`. Returns how many
/// light links the objects' triangles need.
size_t add_emissive_objects(const Scene& scene, dvec3 origin, PackedObjects& objects,
                            std::vector<LightCandidate>& candidates);

}  // namespace raykiln
