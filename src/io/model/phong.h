#pragma once

#include "scene/material.h"

namespace raykiln {

/// Sets the colour, highlight and roughness that come nearest to `material.phong`. Maps must be in place.
void derive_from_phong(Material& material);

}  // namespace raykiln
