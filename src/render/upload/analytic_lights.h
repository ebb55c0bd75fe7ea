#pragma once

#include "render/upload/light_candidate.h"
#include "scene/light.h"

namespace raykiln {

/// Its position is measured from `origin`.
LightCandidate pack_light(const Light& light, dvec3 origin, uint32_t profile);

}  // namespace raykiln
