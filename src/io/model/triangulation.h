#pragma once

#include <span>
#include <vector>

#include "core/vectors.h"

namespace raykiln {

/// Perpendicular to the polygon, and twice its area long.
dvec3 polygon_normal(std::span<const dvec3> corners);

/// Replaces `triangles` by those of the polygon, as indices into `corners`. The polygon may be concave, and
/// may reach its holes along doubled edges.
void triangulate_polygon(std::span<const dvec3> corners, std::vector<uvec3>& triangles);

}  // namespace raykiln
