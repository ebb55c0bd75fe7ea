#include "scene/playback.h"

#include <algorithm>
#include <cmath>

#include "scene/scene.h"
#include "scene/subdivision/surface.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

void follow_node(const Player& player, const Player::Follower& follower, const Posture& posture,
                 Object& object) {
  const Attachment& attachment = *object.attachment;
  if (object.mesh->rig)
    object.pose.weights = posture.nodes[player.animation->places[attachment.place].node].weights;
  object.transform =
      follower.outer * (attachment.skin ? attachment.skin->pose(posture.worlds, object.pose)
                                        : posture.worlds[attachment.place] * attachment.within);
  // A transform that leaves no surface stays as it is, and hides the object.
  make_invertible(object.transform);
}

bool has_axes(const dmat4& world) { return std::isnormal(length(cross(dvec3(world[1]), dvec3(world[2])))); }

void ride_node(const dmat4& world, double reach, Camera& camera) {
  camera.position = world[3];
  camera.target = camera.position - normalize(dvec3(world[2])) * reach;
  camera.up = normalize(dvec3(world[1]));
}

void move_riders(const Player& player, const Posture& posture, Scene& scene) {
  for (const Player::Rider& rider : player.cameras) {
    const dmat4 world = player.transform * posture.worlds[rider.place];
    if (!has_axes(world)) continue;
    Camera& own = scene.cameras[rider.index];
    // A view that has been moved away from the model's camera stays where it is.
    if (scene.camera.name == own.name && scene.camera.position == own.position &&
        scene.camera.target == own.target && scene.camera.up == own.up)
      ride_node(world, rider.reach, scene.camera);
    ride_node(world, rider.reach, own);
  }
  for (const Player::Rider& rider : player.lights) {
    const dmat4 world = player.transform * posture.worlds[rider.place];
    Light& light = scene.lights[rider.index];
    light.position = world[3];
    if (has_axes(world) && light.type != LightType::point) light.direction = -normalize(dvec3(world[2]));
  }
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

double Player::duration() const {
  double longest = 0;
  for (const size_t clip : clips) longest = std::max(longest, animation->clips[clip].duration);
  return longest;
}

double duration(const Scene& scene) {
  double longest = 0;
  for (const Player& player : scene.players) longest = std::max(longest, player.duration());
  return longest;
}

void set_time(Scene& scene, double time) {
  scene.time = time;
  for (const Player& player : scene.players) {
    const Posture posture = player.animation->posture(player.clips, time, player.loop);
    for (const Player::Follower& follower : player.objects)
      follow_node(player, follower, posture, scene.objects[follower.object]);
    move_riders(player, posture, scene);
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
  constexpr size_t points_a_step = 16384;
  const dvec3 centre = scene.bounds.empty() ? dvec3(0) : scene.bounds.centre();
  const auto moves = [](const Object& object) { return object.attachment && object.visible; };
  const size_t movers = std::count_if(scene.objects.begin(), scene.objects.end(), moves);
  Mesh outline;
  for (int step = 1; step <= steps && movers > 0; ++step) {
    set_time(scene, duration(scene) * step / steps);
    for (const Object& object : scene.objects)
      if (moves(object))
        for_some_points(object, points_a_step / movers + 1, [&](vec3 point) {
          outline.bounds.grow(
              outline.positions.emplace_back(transform_point(object.transform, point) - centre));
        });
  }
  return {"outline", std::make_shared<const Mesh>(std::move(outline)),
          compose_transform(centre, dvec3(0), dvec3(1))};
}

}  // namespace raykiln
