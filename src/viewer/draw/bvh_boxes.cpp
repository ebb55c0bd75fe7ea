#include "viewer/draw/bvh_boxes.h"

#include <bit>

namespace raykiln::viewer {
namespace {

void gather_boxes(const PackedGeometry& geometry, uint32_t reference, int levels_left,
                  std::vector<Box>& boxes) {
  const RkNode& node = geometry.records[reference >> RK_KIND_BITS].node;
  const vec3 origin(node.origin_x, node.origin_y, node.origin_z);
  vec3 steps;
  for (int axis = 0; axis < 3; ++axis)
    steps[axis] = std::abs(std::bit_cast<float>(node.steps << (axis * RK_STEP_SHIFT)));
  for (uint32_t shift = 0; shift < 32; shift += 8) {
    const vec3 low((uvec3(node.low_x, node.low_y, node.low_z) >> shift) & 255u);
    const vec3 high((uvec3(node.high_x, node.high_y, node.high_z) >> shift) & 255u);
    if (low.x > high.x) continue;
    const uint32_t child = reference + node.first_child + (node.children >> shift & 255u);
    if (levels_left > 1 && (child & RK_KIND_MASK) == RK_KIND_NODE)
      gather_boxes(geometry, child, levels_left - 1, boxes);
    else
      boxes.push_back({origin + low * steps, origin + high * steps});
  }
}

}  // namespace

std::vector<Box> bvh_boxes(const PackedGeometry& geometry, int level) {
  std::vector<Box> boxes;
  if (!geometry.bounds.empty()) gather_boxes(geometry, 0, level, boxes);
  return boxes;
}

}  // namespace raykiln::viewer
