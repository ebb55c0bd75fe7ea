#pragma once

#include <cstdint>

#include "core/vectors.h"

// The structs that host and device share.
namespace raykiln {

using uint = uint32_t;
using float4 = vec4;
using RkFloat3 = vec3;
#define RK_ALIGNED alignas(16)

#include "shared/aov_data.h"
#include "shared/bvh.h"
#include "shared/bvh_build.h"
#include "shared/cast_data.h"
#include "shared/denoise_data.h"
#include "shared/light_tables.h"
#include "shared/scene_data.h"

}  // namespace raykiln
