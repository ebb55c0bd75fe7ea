#include "bvh/quantise.h"

#include <bit>
#include <cmath>

namespace raykiln::bvh {
namespace {

/// In steps. Traversal's conversion of bytes to distances is good to 1/256 of a step.
constexpr double margin = 1.0 / 64;
/// Of a node's longest side. It covers the triangle test's rounding on the thin sides of flat nodes.
constexpr double relative_padding = 1e-6;

float step_along(uint32_t steps, int axis) {
  return std::bit_cast<float>((steps << (axis * RK_STEP_SHIFT)) & 0x7fffffffu);
}

/// Each axis's step has the later axes' bits as the tail of its mantissa, so they are chosen last to first.
uint32_t encode_steps(dvec3 least) {
  uint32_t steps = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const int shift = axis * RK_STEP_SHIFT;
    const uint32_t unit = axis == 2 ? 1u : 1u << (31 - RK_STEP_SHIFT - shift);
    steps |= (std::bit_cast<uint32_t>(float(least[axis])) >> shift) & ~(unit - 1);
    while (step_along(steps, axis) < least[axis]) steps += unit;
  }
  return steps;
}

}  // namespace

RkNode quantise(std::span<const Box> boxes) {
  Box all{vec3(0), vec3(0)};
  if (!boxes.empty()) all = boxes[0];
  for (const Box& box : boxes) all.grow(box);
  const dvec3 size = dvec3(all.high) - dvec3(all.low);
  const double padding = std::max(max_component(size) * relative_padding, 1e-20);

  vec3 origin;
  for (int axis = 0; axis < 3; ++axis) {
    const double below = all.low[axis] - padding - (size[axis] + 2 * padding) * (2 * margin / 255);
    origin[axis] = std::nextafter(float(below), -std::numeric_limits<float>::infinity());
  }
  const uint32_t steps = encode_steps((dvec3(all.high) + padding - dvec3(origin)) / (255 - 2 * margin));

  uvec3 low(0), high(0);
  for (int axis = 0; axis < 3; ++axis) {
    const double per_step = 1.0 / step_along(steps, axis);
    for (size_t child = 0; child < 4; ++child) {
      double first = 255, last = 0;
      if (child < boxes.size()) {
        first = std::floor((double(boxes[child].low[axis]) - origin[axis] - padding) * per_step - margin);
        last = std::ceil((double(boxes[child].high[axis]) - origin[axis] + padding) * per_step + margin);
      }
      low[axis] |= uint32_t(std::max(first, 0.0)) << (8 * child);
      high[axis] |= uint32_t(std::min(last, 255.0)) << (8 * child);
    }
  }
  return {origin.x, origin.y, origin.z, steps, low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

}  // namespace raykiln::bvh
