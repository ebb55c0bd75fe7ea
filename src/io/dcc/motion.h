#pragma once

#include <functional>
#include <glm/gtc/quaternion.hpp>

#include "io/dcc/budget.h"
#include "scene/animation.h"

namespace raykiln::dcc {

/// How one clip moves one node. Modellers animate Euler angles and pivots by curves, which a Track cannot
/// hold.
struct Motion {
  uint32_t node = 0;
  std::vector<double> times;  ///< Between these it is smooth. In any order.
  /// A state with morph weights gives a track of those, and any other gives tracks of its transform.
  std::function<NodeState(double)> state_at;
  bool is_sampled = false;  ///< The states at `times` are all that the file means.
};

struct TimeRange {
  double start = 0, stop = 0;
};

/// Adds linear tracks to `clip`, with as many keys as it takes to follow the motion. Their time 0 is `zero`.
void bake_motion(Motion motion, TimeRange range, double zero, Clip& clip, Budget& budget);

/// Whether the track ever takes its node from the state `rest`.
bool departs_from(const Track& track, const NodeState& rest);

inline dvec4 to_vector(const glm::dquat& turn) { return {turn.x, turn.y, turn.z, turn.w}; }

/// The translation, rotation and scale of a matrix. Any shear is lost.
NodeState decompose(const dmat4& matrix);

/// The turn that points -Z along `forward`, with +Y towards `up`.
glm::dquat look_along(const dvec3& forward, const dvec3& up);

}  // namespace raykiln::dcc
