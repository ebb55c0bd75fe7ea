#pragma once

#include "scene/model.h"

namespace raykiln {

/// Without the ground and backdrops, unless nothing else is visible.
std::vector<Object> framed_objects(std::vector<Object> objects);

/// A camera that shows the visible objects well in an image of this aspect (width over height): from
/// three quarters, or straight through the open side of a room.
Camera frame_objects(const std::vector<Object>& objects, double aspect);

/// `camera` with its direction and field of view, moved so that the visible objects fill the image.
Camera fit_camera(Camera camera, const std::vector<Object>& objects, double aspect);

/// `camera` aimed at the objects' centre, from far enough that none leaves the image as it circles that.
Camera fit_turntable(Camera camera, const std::vector<Object>& objects, double aspect);

/// Cameras like `camera` that are spread evenly around the objects, at one distance from which all show them
/// whole. With `is_above`, none is lower than their centre.
std::vector<Camera> surround_objects(Camera camera, const std::vector<Object>& objects, double aspect,
                                     int count, bool is_above);

/// The least Y of any visible vertex, or 0 if there is none.
double lowest_point(const std::vector<Object>& objects);

}  // namespace raykiln
