#include "io/gltf/animated_nodes.h"

#include <algorithm>

#include "io/gltf/clips.h"

namespace raykiln::gltf {

AnimatedNodes::AnimatedNodes(const Document& document, const std::vector<PlacedNode>& placed,
                             std::vector<size_t> all_roots, Pointers& pointers)
    : document_(document), all_roots_(std::move(all_roots)) {
  if (document.root()["animations"].size() == 0 && document.root()["skins"].size() == 0) return;
  animation_ = read_animation(document, pointers);
  has_track_.resize(animation_.nodes.size());
  morphs_.resize(animation_.nodes.size());
  has_visibility_track_.resize(animation_.nodes.size());
  for (const Clip& clip : animation_.clips)
    for (const Track& track : clip.tracks) {
      if (track.target == TrackTarget::numbers) continue;
      (track.target == TrackTarget::weights ? morphs_ : has_track_)[track.node] = true;
      if (track.target == TrackTarget::visibility) has_visibility_track_[track.node] = true;
    }
  add_places(placed);
}

void AnimatedNodes::add_places(const std::vector<PlacedNode>& placed) {
  const auto first = uint32_t(moves_.size());
  for (const PlacedNode& node : placed) {
    const uint32_t parent = node.parent == no_node ? no_node : first + node.parent;
    animation_.places.push_back({uint32_t(node.index), parent});
    moves_.push_back(has_track_[node.index] || moves(parent));
    rest_worlds_.push_back(node.world);
    const Visibility own = has_visibility_track_[node.index]      ? Visibility::animated
                           : animation_.nodes[node.index].visible ? Visibility::shown
                                                                  : Visibility::hidden;
    visibility_.push_back(parent == no_node ? own : std::max(own, visibility_[parent]));
  }
}

bool AnimatedNodes::moves(const Skin& skin) const {
  return std::any_of(skin.joints.begin(), skin.joints.end(), [&](uint32_t place) { return moves(place); });
}

std::shared_ptr<const Skin> AnimatedNodes::skin(const Json& index) {
  const Json json = index.follow("skins");
  if (joint_places_.empty()) {
    add_places(place_nodes(document_.root()["nodes"], all_roots_));
    joint_places_.resize(animation_.nodes.size());
    for (uint32_t place = 0; place < animation_.places.size(); ++place)
      joint_places_[animation_.places[place].node] = place;
  }
  return std::make_shared<const Skin>(read_skin(document_, json, joint_places_));
}

std::shared_ptr<const Animation> AnimatedNodes::finish() {
  const auto has_tracks = [](const Clip& clip) { return !clip.tracks.empty(); };
  if (std::none_of(animation_.clips.begin(), animation_.clips.end(), has_tracks)) return nullptr;
  return std::make_shared<const Animation>(std::move(animation_));
}

}  // namespace raykiln::gltf
