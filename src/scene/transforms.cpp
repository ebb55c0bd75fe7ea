#include "scene/transforms.h"

#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace raykiln {
namespace {

dmat4 turn_about(int axis, double degrees) {
  double cosine = std::cos(glm::radians(degrees)), sine = std::sin(glm::radians(degrees));
  if (std::fmod(degrees, 90) == 0) {
    cosine = std::round(cosine);
    sine = std::round(sine);
  }
  const int first = (axis + 1) % 3, second = (axis + 2) % 3;
  dmat4 turn(1);
  turn[first][first] = turn[second][second] = cosine;
  turn[first][second] = sine;
  turn[second][first] = -sine;
  return turn;
}

double mean_scale(const dmat4& transform) { return std::cbrt(std::abs(glm::determinant(transform))); }

}  // namespace

dmat4 compose_transform(const dvec3& position, const dvec3& rotation, const dvec3& scale) {
  dmat4 transform = turn_about(2, rotation.z) * turn_about(1, rotation.y) * turn_about(0, rotation.x);
  for (int axis = 0; axis < 3; ++axis) transform[axis] *= scale[axis];
  transform[3] = dvec4(position, 1);
  return transform;
}

dmat4 model_transform(const ModelSettings& model) {
  return compose_transform(model.position, model.rotation, model.scale) *
         turn_about(0, model.up == UpAxis::z ? -90 : 0);
}

dmat4 object_change(const Object& object, const ObjectSettings& changes) {
  const dvec3 pivot = transform_point(object.transform, object.mesh->bounds.centre());
  dmat4 change = compose_transform(dvec3(0), changes.rotation, changes.scale);
  change[3] = dvec4(changes.offset + (pivot - transform_vector(change, pivot)), 1);
  return change;
}

bool make_invertible(dmat4& transform) {
  const glm::dmat3 m(transform);
  const glm::dmat3 cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  const double area = length(cofactors[0]) + length(cofactors[1]) + length(cofactors[2]);
  const double size = length(m[0]) + length(m[1]) + length(m[2]);
  if (!(area > 1e-14 * size * size)) return false;
  // Of a flattening matrix, the cofactors map the lost direction to the normal of what is left.
  if (std::abs(dot(m[0], cofactors[0])) < 1e-12 * area * std::sqrt(area))
    for (int i = 0; i < 3; ++i) transform[i] += dvec4(cofactors[i] * (1e-5 / std::sqrt(area)), 0);
  return true;
}

WorldBox object_bounds(const Object& object) {
  const dvec3 low = object.mesh->bounds.low, high = object.mesh->bounds.high;
  WorldBox box{object.transform[3], object.transform[3]};
  for (int axis = 0; axis < 3; ++axis) {
    const dvec3 column = object.transform[axis];
    box.low += glm::min(column * low[axis], column * high[axis]);
    box.high += glm::max(column * low[axis], column * high[axis]);
  }
  return box;
}

WorldBox visible_bounds(const std::vector<Object>& objects) {
  WorldBox bounds;
  for (const Object& object : objects)
    if (object.visible && !object.mesh->bounds.empty()) bounds.grow(object_bounds(object));
  return bounds;
}

Camera transformed(Camera camera, const dmat4& transform) {
  const auto scale = float(mean_scale(transform));
  camera.position = transform_point(transform, camera.position);
  camera.target = transform_point(transform, camera.target);
  camera.up = normalize(transform_vector(transform, camera.up));
  camera.aperture *= scale;
  camera.focus *= scale;
  for (AnimatedValue<Camera>& value : camera.animated) value.scale *= scale;
  camera.orthographic_height *= scale;
  return camera;
}

Light transformed(Light light, const dmat4& transform) {
  const auto scale = float(mean_scale(transform));
  light.position = transform_point(transform, light.position);
  light.direction = normalize(transform_vector(transform, light.direction));
  light.radius *= scale;
  light.range *= scale;
  light.size *= scale;
  for (AnimatedValue<Light>& value : light.animated) value.scale *= scale;
  if (light.type == LightType::point || light.type == LightType::spot) light.intensity *= scale * scale;
  return light;
}

dvec3 direction_at(double azimuth, double elevation) {
  const double around = glm::radians(azimuth), above = glm::radians(elevation);
  return {std::sin(around) * std::cos(above), std::sin(above), std::cos(around) * std::cos(above)};
}

}  // namespace raykiln
