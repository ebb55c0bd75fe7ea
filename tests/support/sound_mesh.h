#pragma once

#include <cmath>

#include "scene/mesh.h"

namespace raykiln {

/// Checks what scene/mesh.h promises.
inline bool is_sound_mesh(const Mesh& mesh, size_t slots) {
  const size_t count = mesh.positions.size();
  for (const size_t size : {mesh.normals.size(), mesh.tangents.size(), mesh.uvs[0].size(), mesh.uvs[1].size(),
                            mesh.colors.size()})
    if (size != 0 && size != count) return false;
  for (size_t i = 0; i < count; ++i)
    if (!std::isfinite(dot(dvec3(mesh.positions[i]), dvec3(1))) ||
        (!mesh.normals.empty() && !(length(mesh.normals[i]) < 1.01)) ||
        (!mesh.tangents.empty() && !(std::abs(length(vec3(mesh.tangents[i])) - 1) < 0.01)))
      return false;
  for (size_t i = 0; i < mesh.triangles.size(); ++i)
    if (max_component(mesh.triangles[i]) >= count || mesh.slot_of(i) >= slots) return false;
  return !mesh.triangles.empty() && (mesh.slots.empty() || mesh.slots.size() == mesh.triangles.size());
}

}  // namespace raykiln
