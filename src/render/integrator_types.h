#pragma once

#include "core/kernel_types.h"

// The structs that only the path tracer shares with the device.
namespace raykiln {

#include "shared/guide_data.h"
#include "shared/photon_data.h"
#include "shared/reservoir_data.h"
#include "shared/shaded.h"

}  // namespace raykiln
