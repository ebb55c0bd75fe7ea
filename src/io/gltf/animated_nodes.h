#pragma once

#include "io/gltf/nodes.h"
#include "io/gltf/pointers.h"

namespace raykiln::gltf {

/// Finds out which of a scene's nodes its clips move. A file with no clips or skins costs nothing.
class AnimatedNodes {
 public:
  /// A place is an index into `placed`.
  AnimatedNodes(const Document& document, const std::vector<PlacedNode>& placed,
                std::vector<size_t> all_roots, Pointers& pointers);

  bool moves(uint32_t place) const { return place < moves_.size() && moves_[place]; }
  bool moves(const Skin& skin) const;
  /// Whether a clip shows or hides it, and no ancestor keeps it hidden.
  bool has_animated_visibility(uint32_t place) const {
    return place < visibility_.size() && visibility_[place] == Visibility::animated;
  }
  bool morphs(size_t node) const { return node < morphs_.size() && morphs_[node]; }

  std::shared_ptr<const Skin> skin(const Json& index);
  /// For each place, once a skin has been asked for.
  const std::vector<dmat4>& rest_worlds() const { return rest_worlds_; }

  /// Null if no clip has a track.
  std::shared_ptr<const Animation> finish();

 private:
  /// A place has the greater of its node's and its parent's.
  enum class Visibility { shown, animated, hidden };

  void add_places(const std::vector<PlacedNode>& placed);

  const Document& document_;
  std::vector<size_t> all_roots_;
  Animation animation_;
  std::vector<bool> has_track_, morphs_, has_visibility_track_;  ///< For each node.
  std::vector<bool> moves_;
  std::vector<Visibility> visibility_;
  std::vector<dmat4> rest_worlds_;
  std::vector<uint32_t> joint_places_;  ///< For each node. A joint may be hidden, or in no scene.
};

}  // namespace raykiln::gltf
