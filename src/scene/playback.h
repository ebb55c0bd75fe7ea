#pragma once

#include "scene/model.h"

namespace raykiln {

/// Plays the clips of one model in a scene.
struct AnimationPlayer {
  struct ObjectBinding {
    size_t object = 0;
    dmat4 outer{1};  ///< From the model's space to the world, with the scene file's changes to the object.
  };
  /// A camera or a light, by its index in the scene.
  struct NodeBinding {
    size_t index = 0;
    uint32_t place = 0;
    double reach = 1;  ///< The distance to a camera's target.
  };

  std::shared_ptr<const Animation> animation;
  std::vector<size_t> clips;
  bool loop = false;
  dmat4 transform{1};  ///< From the model's space to the world.
  std::vector<ObjectBinding> objects;
  std::vector<NodeBinding> cameras, lights;

  double duration() const;
};

struct Scene;

/// When the longest clip that is playing ends; 0 in a scene that keeps still.
double duration(const Scene& scene);

/// The time at which a sample is taken. It depends on the index alone, so that parts and resumed runs agree.
double sample_time(const Scene& scene, uint32_t sample);

/// The objects with their rigs' poses worked into their meshes, for measuring.
std::vector<Object> posed_objects(std::vector<Object> objects);

/// An object of bare points, which outline where the animated objects go.
Object swept_outline(Scene scene);

}  // namespace raykiln
