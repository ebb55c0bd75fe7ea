#pragma once

#include "render/upload/packed_geometry.h"

namespace raykiln::viewer {

/// The boxes that rays are tested against, `level` nodes below a BVH's root. Leaves above there count too.
std::vector<Box> bvh_boxes(const PackedGeometry& geometry, int level);

}  // namespace raykiln::viewer
