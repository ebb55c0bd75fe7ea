#pragma once

#include "document/assembler.h"

namespace raykiln {

/// Of the models' visible objects.
struct SceneCounts {
  size_t objects = 0;
  size_t meshes = 0;
  size_t triangles = 0;         ///< As placed, so a mesh counts for each of its objects.
  size_t unique_triangles = 0;  ///< As stored.
  size_t vertices = 0;          ///< As stored.
  size_t textures = 0;
  size_t texture_bytes = 0;
};

SceneCounts count_parts(const Assembly& assembly);

/// The box around the vertices of the models' visible objects, as they stand at the scene's time.
WorldBox tight_bounds(const Assembly& assembly);

}  // namespace raykiln
