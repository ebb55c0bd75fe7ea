#pragma once

#include "scene/model.h"

// Files hold values that the renderer must never see.
namespace raykiln {

/// Gives a transform that flattens its mesh a trace of thickness. False if it leaves no surface at all,
/// which is how files hide things.
bool make_invertible(dmat4& transform);

void clamp_to_valid_ranges(Material& material);

/// Moves the target along the line of sight into `bounds`. False if the camera has no direction.
bool place_target(Camera& camera, const WorldBox& bounds);

bool is_usable_light(const Light& light);

}  // namespace raykiln
