#include "viewer/edit/walls.h"

#include <algorithm>

#include "scene/metering/probe_surface.h"
#include "viewer/edit/navigation.h"

namespace raykiln::viewer {
namespace {

/// In radii of the scene, or of the distance to the camera's target if that is less.
constexpr double wall_gap = 0.02;
constexpr int max_slides = 3;

bool lies_among_objects(const Scene& scene, dvec3 point) {
  return !scene.bounds.empty() && clamp(point, scene.bounds.low, scene.bounds.high) == point;
}

/// What a clip moves is no wall, and must not have the tracer built again for each frame.
bool have_same_walls(const std::vector<Object>& a, const std::vector<Object>& b) {
  return std::ranges::equal(a, b, [](const Object& one, const Object& other) {
    return one.mesh == other.mesh && one.visible == other.visible &&
           (one.attachment || one.transform == other.transform);
  });
}

}  // namespace

void Walls::prepare(const Scene& scene) {
  if (built_.valid() && built_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  if (built_.valid() && have_same_walls(objects_, scene.objects)) return;
  *this = {};
  if (!lies_among_objects(scene, scene.camera.position)) return;
  objects_ = scene.objects;
  built_ = std::async(std::launch::async, [objects = objects_]() mutable {
    std::erase_if(objects, [](const Object& object) { return bool(object.attachment); });
    auto built = std::make_shared<Built>(Built{std::move(objects)});
    built->tracer.set_objects(built->objects);
    return std::shared_ptr<const Built>(std::move(built));
  });
}

dvec3 Walls::move(const Scene& scene, dvec3 from, dvec3 to) {
  if (!lies_among_objects(scene, from)) return to;
  prepare(scene);
  if (!built_.valid()) return to;
  const Built& built = *built_.get();
  const double gap = wall_gap * std::min(length(scene.bounds.size()) / 2,
                                         distance(scene.camera.position, scene.camera.target));
  for (int slide = 0; slide < max_slides && from != to; ++slide) {
    const dvec3 direction = normalize(to - from);
    const auto hit =
        built.tracer.trace({from, direction, distance(from, to) + gap}, [](const ProbeHit&) { return true; });
    if (!hit) return to;
    const dvec3 normal = normalize(triangle_area_vector(built.objects[hit->object], hit->triangle));
    from += direction *
            std::clamp(hit->distance - gap / std::abs(dot(direction, normal)), 0.0, distance(from, to));
    to -= normal * dot(to - from, normal);
  }
  return from;
}

Camera orbit_within(Walls& walls, const Scene& scene, dvec2 turn, double reach) {
  Camera camera = orbit(scene.camera, turn);
  camera.position = walls.move(scene, scene.camera.position,
                               camera.target + normalize(camera.position - camera.target) * reach);
  return distance(camera.position, camera.target) > 0.01 * reach ? camera : scene.camera;
}

}  // namespace raykiln::viewer
