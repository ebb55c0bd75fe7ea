#pragma once

#include "scene/section_settings.h"
#include "scene/subdivision/cage.h"
#include "scene/subdivision/stencils.h"

namespace raykiln {

/// The faces of a cage's last level of subdivision, and how to find their values.
struct Refinement {
  struct Channel {
    Stencils stencils;
    std::vector<uint32_t> corners;  ///< Into the last level. Empty for paint that the cage lacks.
  };

  size_t face_size = 4;
  Channel points;
  std::array<Channel, paint_kinds> paint;
  std::vector<uint32_t> slots;  ///< For each face.
  /// For each corner, the corner that stands for its fan: the faces around its point that no crease parts.
  std::vector<uint32_t> fans;
};

/// Asks OpenSubdiv. Borders and their corners stay sharp, and so do the outlines of islands of paint.
Refinement refine(const Cage& cage, SubdivisionScheme scheme, int levels);

}  // namespace raykiln
