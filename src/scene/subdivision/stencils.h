#pragma once

#include "scene/rig.h"

namespace raykiln {

/// Makes the values of each level of subdivision as weighted sums of the level before. All lie in one array:
/// first the cage's, then level after level.
struct Stencils {
  struct Term {
    uint32_t source;
    float weight;
  };

  std::vector<uint32_t> level_starts;  ///< The cage's 0 first, and the count of all values last.
  VertexLists<Term> terms;             ///< For each value after the cage's.

  uint32_t last_level() const { return level_starts[level_starts.size() - 2]; }

  /// The last level. The host's twin of kernels/deform/stencils.cl, for BVHs and bounds.
  template <class Vector>
  std::vector<Vector> apply(std::vector<Vector> values) const {
    values.reserve(level_starts.back());
    for (size_t i = 0; i < terms.size(); ++i) {
      Vector sum(0);
      for (const auto [source, weight] : terms.of(i)) sum += values[source] * weight;
      values.push_back(sum);
    }
    return {values.begin() + last_level(), values.end()};
  }
};

}  // namespace raykiln
