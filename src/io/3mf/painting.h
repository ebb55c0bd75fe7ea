#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/vectors.h"

namespace raykiln::threemf {

/// A piece of a triangle that a slicer's brush has given one filament.
struct PaintedPiece {
  std::array<dvec3, 3> corners;  ///< Barycentric, and wound as the triangle is.
  uint32_t filament = 0;         ///< From 1. With 0, it is unpainted.
};

/// Decodes a triangle's `paint_color` or `mmu_segmentation`, which is PrusaSlicer's tree of splits at the
/// middles of sides. The pieces cover the triangle. There are none if the code is damaged.
std::vector<PaintedPiece> decode_painting(std::string_view code);

}  // namespace raykiln::threemf
