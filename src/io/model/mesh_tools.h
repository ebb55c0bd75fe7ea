#pragma once

#include <span>

#include "scene/mesh.h"

namespace raykiln {

/// Adds `part`, whose triangles all get `slot`. An attribute that only one side has gets neutral values.
void append_mesh(Mesh& mesh, Mesh&& part, uint32_t slot);

/// Appends a copy of a vertex, and returns its index.
uint32_t duplicate_vertex(Mesh& mesh, uint32_t vertex);

/// Makes a reader's mesh keep Mesh's promises, and sets its bounds. Returns how many triangles were
/// dropped for a corner that is not finite.
size_t repair_mesh(Mesh& mesh);

bool is_usable_position(const dvec3& position);

/// The point to subtract from `positions` before they become floats: zero unless they lie far away.
dvec3 local_origin(std::span<const dvec3> positions);

dmat4 translation_matrix(const dvec3& offset);

}  // namespace raykiln
