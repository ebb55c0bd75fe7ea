#pragma once

#include "scene/model.h"

// Files hold values that the renderer must never see.
namespace raykiln {

void clamp_to_valid_ranges(Material& material);

/// Moves the target along the line of sight into `bounds`. False if the camera has no direction.
bool place_target(Camera& camera, const WorldBox& bounds);

bool is_usable_light(const Light& light);

}  // namespace raykiln
