#pragma once

#include "io/collada/document.h"
#include "io/dcc/curve.h"

namespace raykiln::collada {

/// The file's channels and clips.
class Animations {
 public:
  Animations(Document& document, dcc::SceneGraph& graph);

  /// `target` is a node's transform, or the <source> of a morph's weights.
  bool is_animated(Element target) const { return targets_.contains(target); }

  /// Lets the clips move `node`. `state_of` is given the target's numbers, which are `rest` where no curve
  /// drives them.
  using StateOf = std::function<NodeState(std::span<const double>)>;
  void bind(Element target, uint32_t node, std::vector<double> rest, StateOf state_of);

  void add_clips();

 private:
  struct Channel {
    Element target;
    size_t first = 0;  ///< Of the target's numbers that it drives.
    std::vector<dcc::Curve> curves;
  };
  struct Binding {
    uint32_t node;
    std::vector<double> rest;
    StateOf state_of;
  };

  void read_animation(Element animation);
  std::optional<Channel> resolve(std::string_view address) const;
  std::vector<dcc::Curve> read_curves(Element sampler);
  void add_clip(std::string name, Element clip, std::span<const size_t> channels);
  dcc::Motion motion_of(const Binding& binding, const std::vector<const Channel*>& channels);

  Document& document_;
  dcc::SceneGraph& graph_;
  std::vector<Channel> channels_;
  std::map<Element, std::pair<size_t, size_t>> ranges_;  ///< The channels within each <animation>.
  std::map<Element, std::vector<Binding>> targets_;
};

}  // namespace raykiln::collada
