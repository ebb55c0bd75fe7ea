#include "scene/rig.h"

#include <cmath>
#include <glm/mat3x3.hpp>

#include "core/parallel.h"
#include "scene/mesh.h"

namespace raykiln {
namespace {

vec3 unit_or_zero(const dvec3& vector) {
  const double size = length(vector);
  return std::isnormal(size) ? vec3(vector / size) : vec3(0);
}

}  // namespace

dmat4 blend_joints(const Rig& rig, const Pose& pose, size_t vertex) {
  dmat4 blend(rig.skin.of(vertex).empty() ? 1 : 0);
  for (const auto [joint, weight] : rig.skin.of(vertex)) blend += dmat4(pose.joints[joint]) * double(weight);
  return blend;
}

PosedVertex pose_vertex(const Rig& rig, const Pose& pose, size_t vertex) {
  dvec3 position = rig.positions[vertex], normal = rig.normals.empty() ? vec3(0) : rig.normals[vertex];
  dvec4 tangent = rig.tangents.empty() ? vec4(0) : rig.tangents[vertex];
  for (const MorphShift& shift : rig.shifts.of(vertex)) {
    const float weight = pose.weights[shift.target];
    position += shift.position * weight;
    normal += vec3(shift.normal) * weight;
    tangent += shift.tangent * weight;
  }
  const dmat4 blend = blend_joints(rig, pose, vertex);
  const glm::dmat3 m(blend), cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  const double side = dot(m[0], cofactors[0]) < 0 ? -1 : 1;
  return {blend * dvec4(position, 1), unit_or_zero(cofactors * normal * side),
          vec4(unit_or_zero(m * dvec3(tangent)), tangent.w * side)};
}

void pose_mesh(const Rig& rig, const Pose& pose, Mesh& mesh) {
  parallel_for(mesh.positions.size(), 4096, [&](size_t i) {
    const PosedVertex vertex = pose_vertex(rig, pose, i);
    mesh.positions[i] = vertex.position;
    if (!mesh.normals.empty()) mesh.normals[i] = vertex.normal;
    if (!mesh.tangents.empty()) mesh.tangents[i] = vertex.tangent;
  });
  mesh.bounds = {};
  for (const uvec3 triangle : mesh.triangles)
    for (int corner = 0; corner < 3; ++corner) mesh.bounds.grow(mesh.positions[triangle[corner]]);
}

}  // namespace raykiln
