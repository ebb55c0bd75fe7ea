#pragma once

#include "core/vectors.h"

namespace raykiln {

/// In kelvin.
inline constexpr float white_temperature = 6500;

/// The colour of a black body beside one at `white_temperature`, with a luminance of 1.
vec3 temperature_tint(float kelvin);

}  // namespace raykiln
