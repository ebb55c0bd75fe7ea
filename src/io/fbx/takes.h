#pragma once

#include <map>

#include "io/dcc/curve.h"
#include "io/dcc/scene_graph.h"
#include "io/fbx/document.h"

namespace raykiln::fbx {

/// The curves of one property, in each layer of a take that has any.
struct Channel {
  struct Layer {
    std::array<std::shared_ptr<const dcc::Curve>, 3> curves;
    std::array<std::optional<double>, 3> constants;  ///< For the components that have no curve.
    double weight = 1;
    bool adds = false;
    bool composes = false;  ///< Added rotations follow one another, and added scales multiply.

    dvec3 value_at(double time, dvec3 absent) const;
  };
  std::vector<Layer> layers;

  dvec3 value_at(double time, dvec3 rest, bool is_scale = false) const;
  /// `order` is FBX's RotationOrder.
  glm::dquat rotation_at(double time, dvec3 rest, int order) const;
  void add_times(std::vector<double>& times, dcc::Budget& budget) const;
  bool is_constant() const;
};

/// Euler angles in degrees. `order` is FBX's RotationOrder.
glm::dquat euler_rotation(const dvec3& degrees, int order = 0);

/// An AnimationStack, which becomes a clip.
struct Take {
  std::string name;
  dcc::TimeRange range;
  std::map<std::pair<const Entity*, std::string_view>, Channel> channels;

  /// Null if the take leaves that property alone.
  const Channel* find(const Entity* entity, std::string_view property) const;
};

/// The one that was active comes first.
std::vector<Take> read_takes(const Document& document, dcc::SceneGraph& graph);

}  // namespace raykiln::fbx
