#include "scene/framing.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "scene/transforms.h"

namespace raykiln {
namespace {

/// Past this many placed triangles, objects count as their boxes.
constexpr size_t max_surveyed_triangles = 8'000'000;
/// The share of the image's width or height that the objects take.
constexpr double object_fill = 0.86, room_fill = 0.98;

bool is_too_large_to_survey(const std::vector<Object>& objects) {
  size_t triangles = 0;
  for (const Object& object : objects) triangles += object.visible ? object.mesh->triangles.size() : 0;
  return triangles > max_surveyed_triangles;
}

template <class Visit>
void for_each_outline_point(const std::vector<Object>& objects, const Visit& visit) {
  const bool boxes_only = is_too_large_to_survey(objects);
  for (const Object& object : objects) {
    if (!object.visible) continue;
    if (boxes_only) {
      for (int i = 0; i < 8; ++i) visit(transform_point(object.transform, object.mesh->bounds.corner(i)));
    } else {
      for (const vec3& position : object.mesh->positions) visit(transform_point(object.transform, position));
    }
  }
}

/// What the surfaces say about the side to look from.
struct SurfaceStatistics {
  /// For each axis, the share of the box's low and high side that has a wall on it.
  dvec3 low_walls{0}, high_walls{0};
  /// The mean normal: of length 1 for a sheet, and 0 for a closed shape.
  dvec3 facing{0};

  bool is_walled(int axis, double side) const { return (side > 0 ? high_walls : low_walls)[axis] > 0.6; }
  bool is_open(int axis, double side) const { return (side > 0 ? high_walls : low_walls)[axis] < 0.3; }
  bool is_open_only_on(int axis, double side) const { return is_open(axis, side) && is_walled(axis, -side); }
};

SurfaceStatistics measure_surfaces(const std::vector<Object>& objects, const WorldBox& bounds) {
  SurfaceStatistics statistics;
  if (is_too_large_to_survey(objects)) return statistics;
  const dvec3 size = glm::max(bounds.size(), 1e-9 * max_component(bounds.size()));
  const dvec3 side_areas(size.y * size.z, size.z * size.x, size.x * size.y);
  constexpr double wall_depth = 0.06;
  double total_area = 0;
  for (const Object& object : objects) {
    if (!object.visible) continue;
    const dmat4& m = object.transform;
    const double handedness = dot(cross(dvec3(m[0]), dvec3(m[1])), dvec3(m[2])) < 0 ? -1 : 1;
    for (const uvec3& triangle : object.mesh->triangles) {
      const auto corner = [&](int i) {
        return transform_point(m, object.mesh->positions[triangle[i]]) - bounds.low;
      };
      const dvec3 a = corner(0), b = corner(1), c = corner(2);
      const dvec3 area = cross(b - a, c - a) * (0.5 * handedness);
      statistics.facing += area;
      total_area += length(area);
      const dvec3 cover = glm::abs(area) / side_areas;
      statistics.low_walls += cover * glm::step(glm::max(a, glm::max(b, c)) / size, dvec3(wall_depth));
      statistics.high_walls += cover * glm::step(dvec3(1 - wall_depth), glm::min(a, glm::min(b, c)) / size);
    }
  }
  if (total_area > 0) statistics.facing /= total_area;
  return statistics;
}

/// The direction out through the one open side of a room, or zero.
dvec3 room_opening(const SurfaceStatistics& statistics) {
  for (const int axis : {2, 0}) {
    for (const double side : {1.0, -1.0}) {
      const bool has_side_walls = statistics.is_walled(2 - axis, 1) && statistics.is_walled(2 - axis, -1);
      if (!statistics.is_open_only_on(axis, side) || !has_side_walls || !statistics.is_walled(1, -1))
        continue;
      dvec3 opening(0);
      opening[axis] = side;
      return opening;
    }
  }
  return dvec3(0);
}

dvec3 three_quarter_direction(const SurfaceStatistics& statistics, const dvec3& size) {
  constexpr double thin = 0.15;
  dvec3 direction = direction_at(32, 20);
  if (size.y < thin * std::min(size.x, size.z))
    direction = direction_at(20, 42);
  else if (size.z < thin * std::min(size.x, size.y))
    direction = direction_at(12, 8);
  else if (size.x < thin * std::min(size.y, size.z))
    direction = direction_at(78, 8);
  // Look at the front of a sheet, and into a corner of two walls.
  const bool has_floor = statistics.is_walled(1, -1);
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_in_corner =
        axis != 1 && has_floor && statistics.is_open_only_on(axis, -1) &&
        (statistics.is_open_only_on(2 - axis, 1) || statistics.is_open_only_on(2 - axis, -1));
    if (is_in_corner || statistics.facing[axis] < -0.8) direction[axis] = -direction[axis];
  }
  return direction;
}

Camera fit_to_fill(Camera camera, const std::vector<Object>& objects, double aspect, double fill) {
  const WorldBox bounds = visible_bounds(objects);
  if (bounds.empty()) return camera;
  const dvec3 centre = bounds.centre();
  const CameraAxes axes = camera_axes(camera);
  const bool is_parallel = camera.orthographic_height > 0;
  const dvec2 slope =
      is_parallel ? dvec2(0) : dvec2(aspect, 1) * (fill * std::tan(glm::radians(camera.fov / 2.0)));

  // Slide each side of the view's pyramid until it touches a point; opposite sides then meet at the eye.
  WorldBox reach;
  for_each_outline_point(objects, [&](const dvec3& point) {
    const dvec3 p = point - centre;
    const dvec2 across(dot(p, axes.right), dot(p, axes.up));
    const double depth = dot(p, axes.forward);
    reach.grow({{across + slope * depth, depth}, {across - slope * depth, depth}});
  });
  const dvec2 span = reach.size();
  const double radius = length(bounds.size()) / 2;
  double distance = radius > 0 ? 0.05 * radius - reach.low.z : 1;
  if (is_parallel) {
    camera.orthographic_height = float(std::max({span.x / aspect, span.y, 1e-30}) / fill);
    distance += 2 * radius;
  } else {
    distance = std::max({distance, span.x / (2 * slope.x), span.y / (2 * slope.y)});
  }
  camera.target = centre + reach.centre().x * axes.right + reach.centre().y * axes.up;
  camera.position = camera.target - distance * axes.forward;
  return camera;
}

}  // namespace

std::vector<Object> framed_objects(std::vector<Object> objects) {
  if (std::ranges::any_of(objects, [](const Object& object) { return object.spins && object.visible; }))
    std::erase_if(objects, [](const Object& object) { return !object.spins; });
  return objects;
}

Camera frame_objects(const std::vector<Object>& objects, double aspect) {
  Camera camera;
  const WorldBox bounds = visible_bounds(objects);
  if (bounds.empty()) return camera;
  const SurfaceStatistics statistics = measure_surfaces(objects, bounds);
  const dvec3 opening = room_opening(statistics);
  const bool is_room = opening != dvec3(0);
  camera.position = is_room ? opening : three_quarter_direction(statistics, bounds.size());
  return fit_to_fill(camera, objects, aspect, is_room ? room_fill : object_fill);
}

Camera fit_camera(Camera camera, const std::vector<Object>& objects, double aspect) {
  return fit_to_fill(std::move(camera), objects, aspect, object_fill);
}

Camera fit_turntable(Camera camera, const std::vector<Object>& objects, double aspect) {
  const WorldBox bounds = visible_bounds(objects);
  if (bounds.empty() || camera.orthographic_height > 0) return camera;
  const CameraAxes axes = camera_axes(camera);
  const double slope = room_fill * std::tan(glm::radians(camera.fov / 2.0));
  double distance = length(camera.target - camera.position);
  camera.target = bounds.centre();
  for (const dvec3& side : {axes.right / aspect, -axes.right / aspect, axes.up, -axes.up}) {
    // A point's circle reaches furthest along a side's normal where it passes that normal's heading.
    const dvec3 normal = side / slope - axes.forward;
    const double level = length(dvec2(normal.x, normal.z));
    for_each_outline_point(objects, [&](const dvec3& point) {
      const dvec3 p = point - camera.target;
      distance = std::max(distance, normal.y * p.y + level * length(dvec2(p.x, p.z)));
    });
  }
  camera.position = camera.target - distance * axes.forward;
  return camera;
}

std::vector<Camera> surround_objects(Camera camera, const std::vector<Object>& objects, double aspect,
                                     int count, bool is_above) {
  WorldBox bounds;
  for_each_outline_point(objects, [&](const dvec3& point) { bounds.grow(point); });
  const dvec3 centre = bounds.empty() ? dvec3(0) : bounds.centre();
  double radius = 0;
  for_each_outline_point(objects,
                         [&](const dvec3& point) { radius = std::max(radius, distance(point, centre)); });
  if (radius == 0) radius = 1;

  const double narrower = room_fill * std::min(aspect, 1.0);
  double reach = radius / std::sin(std::atan(narrower * std::tan(glm::radians(camera.fov / 2.0))));
  if (camera.orthographic_height > 0) {
    camera.orthographic_height = float(2 * radius / narrower);
    reach = 3 * radius;
  }
  camera.target = centre;
  camera.up = {0, 1, 0};
  camera.shift = {};
  // A Fibonacci lattice: equal steps in height, and the golden angle between neighbours.
  constexpr double golden_angle = 137.50776405003785;
  std::vector<Camera> cameras(count, camera);
  for (int i = 0; i < count; ++i) {
    const double height = 1 - (is_above ? 1 : 2) * (i + 0.5) / count;
    cameras[i].position = centre + reach * direction_at(golden_angle * i, glm::degrees(std::asin(height)));
  }
  return cameras;
}

double lowest_point(const std::vector<Object>& objects) {
  double lowest = std::numeric_limits<double>::infinity();
  for (const Object& object : objects) {
    if (!object.visible || object_bounds(object).low.y >= lowest) continue;
    for (const vec3& position : object.mesh->positions)
      lowest = std::min(lowest, transform_point(object.transform, position).y);
  }
  return std::isfinite(lowest) ? lowest : 0;
}

}  // namespace raykiln
