#pragma once

#include <glm/packing.hpp>

#include "core/kernel_types.h"

namespace raykiln {

/// For rk_unpack_direction.
inline uint32_t pack_direction(dvec3 direction) {
  const double sum = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
  if (!(sum > 0 && std::isfinite(sum))) return RK_NO_DIRECTION;
  vec2 flat = dvec2(direction) / sum;
  if (direction.z < 0)
    flat = (1.0f - abs(vec2(flat.y, flat.x))) * vec2(flat.x >= 0 ? 1 : -1, flat.y >= 0 ? 1 : -1);
  return glm::packSnorm2x16(flat);
}

}  // namespace raykiln
