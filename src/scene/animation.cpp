#include "scene/animation.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <set>
#include <tuple>

namespace raykiln {
namespace {

glm::dquat to_quaternion(const dvec4& v) { return normalize(glm::dquat(v.w, v.x, v.y, v.z)); }

void apply_track(const Track& track, double time, HierarchyPose& pose) {
  const std::vector<double> v = track.value_at(time);
  if (track.target == TrackTarget::numbers) {
    std::ranges::copy(v, &pose.numbers[track.first]);
    return;
  }
  NodeState& node = pose.nodes[track.node];
  if (track.target == TrackTarget::translation) node.translation = {v[0], v[1], v[2]};
  if (track.target == TrackTarget::rotation) node.rotation = {v[0], v[1], v[2], v[3]};
  if (track.target == TrackTarget::scale) node.scale = {v[0], v[1], v[2]};
  if (track.target == TrackTarget::visibility) node.visible = v[0] != 0;
  if (track.target == TrackTarget::weights) {
    node.weights.resize(std::max(node.weights.size(), track.first + v.size()));
    std::ranges::copy(v, node.weights.data() + track.first);
  }
}

}  // namespace

dmat4 NodeState::transform() const {
  if (matrix) return *matrix;
  dmat4 result = mat4_cast(to_quaternion(rotation));
  for (int axis = 0; axis < 3; ++axis) result[axis] *= scale[axis];
  result[3] = dvec4(translation, 1);
  return result;
}

std::vector<double> Track::value_at(double time) const {
  const bool is_spline = interpolation == Interpolation::cubic_spline;
  const auto key = [&](size_t index) { return values.data() + width * (is_spline ? 3 * index + 1 : index); };
  // Keys are floats, so a frame at a key's time must be rounded like it to take that step.
  const size_t next = std::upper_bound(times.begin(), times.end(), float(time)) - times.begin();
  const float* from = key(std::max<size_t>(next, 1) - 1);
  std::vector<double> value(from, from + width);
  if (next == 0 || next == times.size() || interpolation == Interpolation::step) return value;

  const float* to = key(next);
  const double span = double(times[next]) - times[next - 1], t = (time - times[next - 1]) / span;
  if (!is_spline && target == TrackTarget::rotation) {
    const glm::dquat turn = slerp(to_quaternion({from[0], from[1], from[2], from[3]}),
                                  to_quaternion({to[0], to[1], to[2], to[3]}), t);
    return {turn.x, turn.y, turn.z, turn.w};
  }
  const double share = is_spline ? t * t * (3 - 2 * t) : t;
  for (size_t i = 0; i < width; ++i) {
    value[i] += (double(to[i]) - from[i]) * share;
    if (is_spline) value[i] += span * t * (1 - t) * ((1 - t) * (from + width)[i] - t * (to - width)[i]);
  }
  return value;
}

dmat4 Skin::pose(std::span<const dmat4> worlds, Pose& pose) const {
  dmat4 transform(1);
  transform[3] = worlds[joints[0]] * inverse_binds[0][3];
  pose.joints.resize(joints.size());
  for (size_t i = 0; i < joints.size(); ++i) {
    dmat4 joint = worlds[joints[i]] * inverse_binds[i];
    joint[3] -= dvec4(dvec3(transform[3]), 0);
    pose.joints[i] = joint;
  }
  return transform;
}

HierarchyPose Animation::hierarchy_pose(std::span<const size_t> playing, double time, bool loop) const {
  HierarchyPose hierarchy_pose{.nodes = nodes, .numbers = numbers};
  for (const size_t index : playing) {
    const Clip& clip = clips[index];
    const double loops = loop && clip.duration > 0 ? std::floor(time / clip.duration) : 0;
    for (const Track& track : clip.tracks) apply_track(track, time - loops * clip.duration, hierarchy_pose);
  }
  hierarchy_pose.worlds.reserve(places.size());
  for (const auto [node, parent] : places) {
    const dmat4 local = hierarchy_pose.nodes[node].transform();
    hierarchy_pose.worlds.push_back(parent == no_node ? local : hierarchy_pose.worlds[parent] * local);
    hierarchy_pose.shown.push_back(hierarchy_pose.nodes[node].visible &&
                                   (parent == no_node || hierarchy_pose.shown[parent]));
  }
  return hierarchy_pose;
}

std::vector<size_t> Animation::default_clips() const {
  std::vector<size_t> chosen;
  std::set<std::tuple<uint32_t, TrackTarget, size_t>> taken;
  for (size_t i = 0; i < clips.size(); ++i) {
    const std::vector<Track>& tracks = clips[i].tracks;
    const auto is_taken = [&](const Track& track) {
      return taken.contains({track.node, track.target, track.first});
    };
    if (std::any_of(tracks.begin(), tracks.end(), is_taken)) continue;
    for (const Track& track : tracks) taken.emplace(track.node, track.target, track.first);
    chosen.push_back(i);
  }
  return chosen;
}

}  // namespace raykiln
