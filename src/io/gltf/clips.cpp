#include "io/gltf/clips.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "core/error.h"
#include "io/gltf/accessor.h"
#include "io/gltf/nodes.h"
#include "io/limits.h"

namespace raykiln::gltf {
namespace {

void require_finite(std::span<const float> numbers, const Json& owner, std::string_view what) {
  if (!std::all_of(numbers.begin(), numbers.end(), [](float n) { return std::abs(n) < limits::coordinate; }))
    owner.fail(fmt::format("one of its {} is not a finite number", what));
}

Interpolation read_interpolation(const Json& json) {
  const std::string_view name = json.text("LINEAR");
  if (name == "STEP") return Interpolation::step;
  if (name == "CUBICSPLINE") return Interpolation::cubic_spline;
  if (name != "LINEAR") json.fail(fmt::format("\"{}\" is not STEP, LINEAR or CUBICSPLINE", name));
  return Interpolation::linear;
}

TrackTarget read_target(const Json& json) {
  constexpr std::string_view names[] = {"translation", "rotation", "scale", "weights"};
  const auto* found = std::find(std::begin(names), std::end(names), json.text());
  if (found == std::end(names))
    json.fail(fmt::format("\"{}\" is not translation, rotation, scale or weights", json.text()));
  return TrackTarget(found - names);
}

template <class Vector>
std::vector<float> read_flat(const Accessor& accessor) {
  const std::vector<Vector> vectors = accessor.read<Vector>();
  const auto* numbers = reinterpret_cast<const float*>(vectors.data());
  return {numbers, numbers + vectors.size() * Vector::length()};
}

void read_keys(const Document& document, const Json& sampler, Track& track) {
  track.interpolation = read_interpolation(sampler["interpolation"]);
  track.times = Accessor(document, sampler.required("input")).read<float>();
  if (track.times.empty()) sampler.fail("it has no keys");
  require_finite(track.times, sampler, "times");
  if (const auto fall = std::is_sorted_until(track.times.begin(), track.times.end());
      fall != track.times.end())
    sampler.fail(fmt::format("its times must rise, but {} follows {}", fall[0], fall[-1]));

  const Accessor output(document, sampler.required("output"));
  const size_t a_key = (track.target == TrackTarget::weights ? track.width : 1) *
                       (track.interpolation == Interpolation::cubic_spline ? 3 : 1);
  if (output.count() != a_key * track.times.size())
    sampler.fail(fmt::format("it has {} output values, but its {} keys need {}", output.count(),
                             track.times.size(), a_key * track.times.size()));
  track.values = track.target == TrackTarget::weights || track.width == 1 ? output.read<float>()
                 : track.width == 2                                       ? read_flat<vec2>(output)
                 : track.width == 3                                       ? read_flat<vec3>(output)
                                                                          : read_flat<vec4>(output);
  require_finite(track.values, sampler, "values");
}

/// The format forbids animating a node that has a matrix, but some exporters do.
void split_matrix(NodeState& node) {
  if (!node.matrix) return;
  glm::dmat3 axes(*node.matrix);
  node.translation = (*node.matrix)[3];
  node.scale =
      dvec3(length(axes[0]), length(axes[1]), length(axes[2])) * (determinant(axes) < 0 ? -1.0 : 1.0);
  node.matrix.reset();
  if (determinant(axes) == 0) return;
  for (int axis = 0; axis < 3; ++axis) axes[axis] /= node.scale[axis];
  const glm::dquat turn = quat_cast(axes);
  node.rotation = {turn.x, turn.y, turn.z, turn.w};
}

std::optional<Track> track_for(const Document& document, const Json& target, Pointers& pointers,
                               Animation& animation) {
  if (const Json pointer = target.extension("KHR_animation_pointer"))
    return pointers.track_for(pointer.required("pointer"), animation);
  // Another extension's own target.
  if (!target["node"]) return {};
  Track track{uint32_t(target["node"].index_in(document.root()["nodes"])),
              read_target(target.required("path"))};
  track.width = track.target == TrackTarget::weights    ? animation.nodes[track.node].weights.size()
                : track.target == TrackTarget::rotation ? 4
                                                        : 3;
  return track;
}

Clip read_clip(const Document& document, const Json& json, Pointers& pointers, Animation& animation) {
  Clip clip;
  const Json samplers = json["samplers"];
  for (const Json& channel : json["channels"].items()) {
    std::optional<Track> found = track_for(document, channel.required("target"), pointers, animation);
    if (!found || found->width == 0) continue;
    Track& track = *found;
    if (track.target <= TrackTarget::scale) split_matrix(animation.nodes[track.node]);
    read_keys(document, samplers.item(channel.required("sampler").index_in(samplers)), track);
    clip.duration = std::max<double>(clip.duration, track.times.back());
    clip.tracks.push_back(std::move(track));
  }
  return clip;
}

}  // namespace

std::vector<float> rest_weights(const Json& node) {
  if (!node["mesh"]) return {};
  const Json mesh = node["mesh"].follow("meshes"), given = (node["weights"] ? node : mesh)["weights"];
  size_t targets = 0;
  for (const Json& primitive : mesh["primitives"].items())
    targets = std::max(targets, primitive["targets"].size());
  std::vector<float> weights(targets);
  for (size_t i = 0; i < std::min(targets, given.size()); ++i) weights[i] = float(given.item(i).number());
  return weights;
}

Animation read_animation(const Document& document, Pointers& pointers) {
  Animation animation;
  for (const Json& node : document.root()["nodes"].items())
    animation.nodes.emplace_back(read_node_state(node)).weights = rest_weights(node);
  const Json list = document.root()["animations"];
  for (size_t i = 0; i < list.size(); ++i)
    animation.clips.emplace_back(read_clip(document, list.item(i), pointers, animation)).name =
        name_of(list.item(i), "clip", i);
  return animation;
}

Skin read_skin(const Document& document, const Json& json, std::span<const uint32_t> places) {
  Skin skin;
  for (const Json& joint : json["joints"].items())
    skin.joints.push_back(places[joint.index_in(document.root()["nodes"])]);
  if (skin.joints.empty()) json.fail("it has no joints");
  skin.inverse_binds.resize(skin.joints.size(), dmat4(1));
  if (const Json index = json["inverseBindMatrices"]) {
    const std::vector<glm::mat4> matrices = Accessor(document, index).read<glm::mat4>();
    if (matrices.size() < skin.joints.size()) json.fail("it has fewer inverseBindMatrices than joints");
    require_finite({&matrices[0][0].x, 16 * skin.joints.size()}, json, "inverseBindMatrices");
    for (size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_binds[i] = glm::dmat4x3(matrices[i]);
  }
  return skin;
}

}  // namespace raykiln::gltf
