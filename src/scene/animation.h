#pragma once

#include <memory>
#include <optional>
#include <string>

#include "scene/rig.h"

// A model's moving parts, as glTF describes them.
namespace raykiln {

inline constexpr uint32_t no_node = ~0u;

struct NodeState {
  dvec3 translation{0};
  dvec4 rotation{0, 0, 0, 1};  ///< A quaternion, with its real part last.
  dvec3 scale{1};
  std::optional<dmat4> matrix;  ///< Stands for all three. Only a node that no track moves has one.
  std::vector<float> weights;   ///< Of its mesh's morph targets.
  bool visible = true;          ///< If not, it hides the objects and lights of its whole tree.

  dmat4 transform() const;
};

/// Where a node stands in the hierarchy. Some exporters put one node in several places.
struct NodePlace {
  uint32_t node = 0;
  uint32_t parent = no_node;  ///< An earlier place.
};

/// `numbers` are the animation's own, and belong to no node.
enum class TrackTarget { translation, rotation, scale, weights, visibility, numbers };
enum class Interpolation { step, linear, cubic_spline };

struct Track {
  uint32_t node = 0;
  TrackTarget target = TrackTarget::translation;
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times;  ///< At least one, and they never fall.
  /// `width` numbers a key. A spline's key has three such runs: the slope before, the value, the slope after.
  std::vector<float> values;
  size_t width = 0;
  size_t first = 0;  ///< The first of the weights or numbers that it sets.

  /// Before the first key and after the last, their values hold.
  std::vector<double> value_at(double time) const;
};

struct Clip {
  std::string name;
  std::vector<Track> tracks;
  double duration = 0;
};

struct Skin {
  std::vector<uint32_t> joints;  ///< Places.
  std::vector<dmat4> inverse_binds;

  /// Sets the pose's joints, and returns the transform of the object that they belong to. The mesh is kept
  /// near the first joint, where floats are fine enough.
  dmat4 pose(std::span<const dmat4> worlds, Pose& pose) const;
};

/// What an animated object follows.
struct Attachment {
  uint32_t place = 0;
  dmat4 within{1};  ///< An instance's transform within the node.
  std::shared_ptr<const Skin> skin;
};

/// A model's nodes at one time.
struct HierarchyPose {
  std::vector<NodeState> nodes;
  std::vector<dmat4> worlds;  ///< For each place.
  std::vector<bool> shown;    ///< For each place.
  std::vector<double> numbers;
};

struct Animation {
  std::vector<NodeState> nodes;  ///< At rest.
  std::vector<NodePlace> places;
  std::vector<Clip> clips;
  std::vector<double> numbers;  ///< At rest. Each AnimatedValue follows some of them.

  HierarchyPose hierarchy_pose(std::span<const size_t> playing, double time, bool loop) const;
  /// The first clip, and each later one that moves nothing which those before it move.
  std::vector<size_t> default_clips() const;
};

}  // namespace raykiln
