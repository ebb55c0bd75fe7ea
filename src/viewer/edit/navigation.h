#pragma once

#include <optional>

#include "scene/camera.h"

// Moves of the camera. A `place` is a point of the image, from the camera's axis and in halves of its height,
// with y up. Lengths follow the target's distance or the scene's radius, so a scene of any size handles
// alike.
namespace raykiln::viewer {

/// Half the height that the image spans at this depth.
double half_height_at(const Camera& camera, double depth);
dvec3 point_at(const Camera& camera, dvec2 place, double depth);
/// None for a point behind the camera.
std::optional<dvec2> place_of(const Camera& camera, dvec3 point);
double depth_of(const Camera& camera, dvec3 point);

/// `v` turned counter-clockwise about the unit `axis`.
dvec3 turned(dvec3 v, dvec3 axis, double radians);

/// Turns to the right and up, by radians, around the target. It stops short of the poles.
Camera orbit(Camera camera, dvec2 turn);
/// The same turn, around the camera itself.
Camera look_around(Camera camera, dvec2 turn);
/// What is at the target's depth moves by `shift`.
Camera pan(Camera camera, dvec2 shift);
/// Scales the view by `factor`, below 1 to go nearer, and keeps what is at `place` there.
Camera zoom(Camera camera, dvec2 place, double factor, double scene_radius);
/// Moves right, up and forward.
Camera fly(Camera camera, dvec3 step);

}  // namespace raykiln::viewer
