#pragma once

#include "core/kernel_types.h"
#include "scene/camera.h"

namespace raykiln {

/// For an image of `size` pixels. Its position is measured from `origin`.
RkCamera pack_camera(const Camera& camera, ivec2 size, dvec3 origin);

}  // namespace raykiln
