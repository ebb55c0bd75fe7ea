#pragma once

#include "scene/model.h"

namespace raykiln {

/// Plays the clips of one model in a scene.
struct AnimationPlayer {
  struct ObjectBinding {
    size_t object = 0;
    dmat4 outer{1};  ///< From the model's space to the world, with the scene file's changes to the object.
  };
  struct CameraBinding {
    size_t camera = 0;
    double reach = 1;  ///< The distance to its target.
  };
  struct LightBinding {
    size_t light = 0;
    float intensity = 0;  ///< While it is shown, unless a clip changes that too.
    bool moves = true;    ///< Not if the scene file has placed it.
  };

  std::shared_ptr<const Animation> animation;
  std::vector<size_t> clips;
  bool loop = false;
  dmat4 transform{1};  ///< From the model's space to the world.
  std::vector<ObjectBinding> objects;
  std::vector<CameraBinding> cameras;
  std::vector<LightBinding> lights;
  std::vector<size_t> materials;  ///< Those with animated values.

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
