#pragma once

#include "scene/model.h"
#include "scene/section_settings.h"

namespace raykiln {

inline dvec3 transform_point(const dmat4& transform, const dvec3& point) {
  return transform * dvec4(point, 1);
}
inline dvec3 transform_vector(const dmat4& transform, const dvec3& vector) {
  return transform * dvec4(vector, 0);
}

/// Scales, turns about X, then Y, then Z by degrees, and moves. Quarter turns are exact.
dmat4 compose_transform(const dvec3& position, const dvec3& rotation, const dvec3& scale);

/// From the space of the model's file to the world.
dmat4 model_transform(const ModelSettings& model);

/// What the changes do to an object, within its model.
dmat4 object_change(const Object& object, const ObjectSettings& changes);

/// Gives a transform that flattens its mesh a trace of thickness. False if it leaves no surface at all,
/// which is how files hide things.
bool make_invertible(dmat4& transform);

/// A box around the object's own box, as it is placed.
WorldBox object_bounds(const Object& object);

/// Of the visible objects.
WorldBox visible_bounds(const std::vector<Object>& objects);

Camera transformed(Camera camera, const dmat4& transform);
/// A lamp grows with its model, so that the model looks the same at any scale.
Light transformed(Light light, const dmat4& transform);

/// The direction at these degrees: an azimuth of 0 is +Z, and 90 is +X.
dvec3 direction_at(double azimuth, double elevation);

}  // namespace raykiln
