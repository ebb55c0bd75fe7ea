#include "scene/playback.h"

#include <algorithm>
#include <cmath>

#include "scene/scene.h"
#include "scene/subdivision/surface.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

void follow_node(const AnimationPlayer& player, const AnimationPlayer::ObjectBinding& binding,
                 const HierarchyPose& hierarchy_pose, Object& object) {
  const Attachment& attachment = *object.attachment;
  if (object.mesh->rig)
    object.pose.weights = hierarchy_pose.nodes[player.animation->places[attachment.place].node].weights;
  object.transform =
      binding.outer * (attachment.skin ? attachment.skin->pose(hierarchy_pose.worlds, object.pose)
                                       : hierarchy_pose.worlds[attachment.place] * attachment.within);
  if (!hierarchy_pose.shown[attachment.place])
    for (int axis = 0; axis < 3; ++axis) object.transform[axis] = dvec4(0);
  // A transform that leaves no surface stays as it is, and hides the object.
  make_invertible(object.transform);
}

bool has_axes(const dmat4& world) { return std::isnormal(length(cross(dvec3(world[1]), dvec3(world[2])))); }

void place_camera(const dmat4& world, double reach, Camera& camera) {
  camera.position = world[3];
  camera.target = camera.position - normalize(dvec3(world[2])) * reach;
  camera.up = normalize(dvec3(world[1]));
}

void animate_camera(const AnimationPlayer& player, const AnimationPlayer::CameraBinding& binding,
                    const HierarchyPose& hierarchy_pose, Scene& scene) {
  Camera &own = scene.cameras[binding.camera], &view = scene.camera;
  const Camera before = own;
  const dmat4 world = player.transform * hierarchy_pose.worlds[own.place];
  if (has_axes(world)) place_camera(world, binding.reach, own);
  set_animated_values(hierarchy_pose.numbers, own);
  // A view that has been moved away from the model's camera stays where it is, and one that has been zoomed
  // keeps its zoom.
  if (view.name != before.name || view.position != before.position || view.target != before.target ||
      view.up != before.up)
    return;
  if (has_axes(world)) place_camera(world, binding.reach, view);
  if (view.fov == before.fov) view.fov = own.fov;
  if (view.orthographic_height == before.orthographic_height)
    view.orthographic_height = own.orthographic_height;
}

void animate_light(const AnimationPlayer& player, const AnimationPlayer::LightBinding& binding,
                   const HierarchyPose& hierarchy_pose, Light& light) {
  light.intensity = binding.intensity;
  set_animated_values(hierarchy_pose.numbers, light);
  if (!hierarchy_pose.shown[light.place]) light.intensity = 0;
  if (!binding.moves) return;
  const dmat4 world = player.transform * hierarchy_pose.worlds[light.place];
  light.position = world[3];
  if (has_axes(world) && light.type != LightType::point) light.direction = -normalize(dvec3(world[2]));
}

/// Calls `visit` with about `most` points of the object's shape, in its own space.
template <class Visit>
void for_some_points(const Object& object, size_t most, const Visit& visit) {
  const Mesh& mesh = *object.mesh;
  const size_t count = mesh.rig ? mesh.rig->positions.size() : mesh.positions.size();
  for (size_t i = 0; i < count; i += count / most + 1)
    visit(mesh.rig ? pose_vertex(*mesh.rig, object.pose, i).position : mesh.positions[i]);
}

}  // namespace

double AnimationPlayer::duration() const {
  double longest = 0;
  for (const size_t clip : clips) longest = std::max(longest, animation->clips[clip].duration);
  return longest;
}

double duration(const Scene& scene) {
  double longest = 0;
  for (const AnimationPlayer& player : scene.players) longest = std::max(longest, player.duration());
  return longest;
}

void set_time(Scene& scene, double time) {
  scene.time = time;
  for (const AnimationPlayer& player : scene.players) {
    const HierarchyPose hierarchy_pose = player.animation->hierarchy_pose(player.clips, time, player.loop);
    for (const AnimationPlayer::ObjectBinding& binding : player.objects)
      follow_node(player, binding, hierarchy_pose, scene.objects[binding.object]);
    for (const AnimationPlayer::CameraBinding& binding : player.cameras)
      animate_camera(player, binding, hierarchy_pose, scene);
    for (const AnimationPlayer::LightBinding& binding : player.lights)
      animate_light(player, binding, hierarchy_pose, scene.lights[binding.light]);
    for (const size_t material : player.materials)
      set_animated_values(hierarchy_pose.numbers, scene.materials[material]);
  }
}

double sample_time(const Scene& scene, uint32_t sample) {
  // Steps of the golden ratio spread any run of samples evenly, and sample 0 is in the middle.
  return scene.time + scene.shutter * std::ldexp(int32_t(sample * 0x9e3779b9u), -32);
}

std::vector<Object> posed_objects(std::vector<Object> objects) {
  for (Object& object : objects) {
    const Mesh& mesh = *object.mesh;
    if (!mesh.rig) continue;
    Mesh posed{.triangles = mesh.triangles};
    for_some_points(object, SIZE_MAX, [&](vec3 point) { posed.positions.push_back(point); });
    if (mesh.surface) posed.positions = mesh.surface->evaluate(std::move(posed.positions));
    for (const vec3 position : posed.positions) posed.bounds.grow(position);
    object.mesh = std::make_shared<const Mesh>(std::move(posed));
  }
  return objects;
}

Object swept_outline(Scene scene) {
  constexpr int steps = 24;
  constexpr size_t points_per_step = 16384;
  const dvec3 centre = scene.bounds.empty() ? dvec3(0) : scene.bounds.centre();
  const auto moves = [](const Object& object) { return object.attachment && object.visible; };
  const size_t movers = std::count_if(scene.objects.begin(), scene.objects.end(), moves);
  Mesh outline;
  for (int step = 1; step <= steps && movers > 0; ++step) {
    set_time(scene, duration(scene) * step / steps);
    for (const Object& object : scene.objects)
      if (moves(object))
        for_some_points(object, points_per_step / movers + 1, [&](vec3 point) {
          outline.bounds.grow(
              outline.positions.emplace_back(transform_point(object.transform, point) - centre));
        });
  }
  return {"outline", std::make_shared<const Mesh>(std::move(outline)),
          compose_transform(centre, dvec3(0), dvec3(1))};
}

}  // namespace raykiln
