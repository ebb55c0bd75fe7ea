#include "viewer/edit/light_edits.h"

#include <glm/trigonometric.hpp>
#include <numbers>

#include "document/settings.h"
#include "scene/framing.h"
#include "scene/transforms.h"
#include "viewer/edit/navigation.h"
#include "viewer/edit/selection.h"

namespace raykiln::viewer {
namespace {

/// What a new light gives its subject, at an exposure of 0.
constexpr double new_irradiance = 2;

WorldBox subject_bounds(const Assembly& assembly, const std::optional<SectionId>& subject) {
  WorldBox bounds;
  if (subject && subject->kind != SectionKind::ground)
    for (const size_t index : objects_of(assembly, *subject))
      if (index != assembly.ground) bounds.grow(object_bounds(assembly.scene.objects[index]));
  return bounds;
}

bool reaches_into_frame(const Scene& scene, dvec3 centre, double radius) {
  const std::optional<dvec2> place = place_of(scene.camera, centre);
  if (!place) return false;
  const dvec2 frame(double(scene.render.size.x) / scene.render.size.y, 1),
      middle = dvec2(scene.camera.shift) * (2 * frame.x);
  return all(lessThan(abs(*place - middle),
                      frame + radius / half_height_at(scene.camera, depth_of(scene.camera, centre))));
}

}  // namespace

SectionId add_light(Workspace& workspace, Walls& walls, LightType type,
                    const std::optional<SectionId>& subject) {
  const Scene& scene = workspace.scene();
  const Section& environment = workspace.description().get({SectionKind::environment});
  // The default environment would go dark with the first light.
  if (workspace.assembly().lights.empty() &&
      environment.values.size() == size_t(environment.has("background")))
    workspace.edit({SectionKind::environment}).set("intensity", 1);

  const Camera& camera = scene.camera;
  const WorldBox all =
      workspace.assembly().models.empty() ? WorldBox() : visible_bounds(framed_objects(scene.objects));
  WorldBox bounds = subject_bounds(workspace.assembly(), subject);
  const bool is_in_room = !all.empty() && clamp(camera.position, all.low, all.high) == camera.position;
  if (bounds.empty() && !is_in_room) bounds = all;
  const dvec3 target = bounds.empty() ? camera.target : bounds.centre();
  const double view_reach = distance(camera.position, target);
  const double radius = bounds.empty() ? half_height_at(camera, view_reach) / 2
                                       : std::max(length(bounds.size()) / 2, 1e-3 * view_reach);

  // The first comes from the left, as a key light does, and the next from the right.
  const CameraAxes axes = camera_axes(camera);
  const double side = workspace.assembly().lights.size() % 2 == 0 ? -1 : 1;
  const dvec3 away = normalize(0.6 * axes.up + 0.9 * side * axes.right - 0.6 * axes.forward);
  dvec3 position = target + away * (2.5 * radius);
  for (int step = 0; step < 40 && reaches_into_frame(scene, position, 0.4 * distance(position, target));
       ++step)
    position = target + (position - target) * 1.2;
  if (is_in_room)
    position = walls.move(scene, camera.position,
                          camera.position + (0.1 * axes.up + 0.3 * side * axes.right) * view_reach);
  const double reach = std::max(distance(position, target), 1e-3 * view_reach),
               width = reach * (is_in_room ? 0.15 : 0.55);

  const std::string kind(find_setting(SectionKind::light, "type")->form.choices[size_t(type)]);
  SectionId id = free_id(workspace, {SectionKind::light, type == LightType::rect ? "softbox" : kind});
  Section& light = workspace.edit(id);
  light.set("type", kind);
  if (type != LightType::sun) light.set("position", position);
  light.set("direction", vec3((target - position) / reach));
  if (type == LightType::sun) light.set("angle", 2);
  if (type == LightType::spot)
    light.set("angle", std::round(2.4 * glm::degrees(std::atan(radius / reach))) + 1);
  if (type == LightType::spot || type == LightType::point) light.set("radius", float(width / 12));
  if (type == LightType::rect) {
    light.set("size", vec2(float(width)));
    light.set("camera_visible", false);
  }
  const double spread = type == LightType::sun    ? 1
                        : type == LightType::rect ? std::pow(reach / width, 2)
                                                  : reach * reach;
  light.set("intensity", float(new_irradiance * spread * std::exp2(-scene.film.exposure)));
  return id;
}

void place_highlight(Workspace& workspace, const SectionId& light, const SurfacePoint& point) {
  const PlacedLight* placed = find_light(workspace.assembly(), light);
  if (!placed || light.kind != SectionKind::light) return;
  const Camera& camera = workspace.scene().camera;
  const dvec3 sight = camera.orthographic_height > 0 ? camera_axes(camera).forward
                                                     : normalize(point.position - camera.position);
  const dvec3 away = reflect(sight, normalize(point.normal));
  Section& section = workspace.edit(light);
  section.set("direction", vec3(-away));
  if (placed->light.type != LightType::sun)
    section.set("position", point.position + away * distance(placed->light.position, point.position));
}

}  // namespace raykiln::viewer
