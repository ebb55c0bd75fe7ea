#pragma once

#include "io/dcc/corner_mesh.h"

namespace raykiln::dcc {

struct PointWeight {
  uint32_t point, joint;
  float weight;
};

struct PointShift {
  uint32_t point;
  vec3 shift;
};

/// What moves the points of a CornerMesh. The points are in range.
struct Deformers {
  std::vector<PointWeight> weights;  ///< In any order, and of any sum.
  std::vector<std::vector<PointShift>> targets;
};

/// Gives `mesh`, which weld_mesh has made of `source`, the lists that ModelBuilder poses it by. A point with
/// no weight follows the joint `spare_joint`, unless that is `no_index`. Only the morph targets that are
/// `used` count.
void add_rig(Mesh& mesh, const CornerMesh& source, std::span<const uint32_t> first_corners,
             const Deformers& deformers, uint32_t spare_joint, const std::vector<bool>& used, Budget& budget);

}  // namespace raykiln::dcc
