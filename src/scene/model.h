#pragma once

#include <string>
#include <vector>

#include "core/files.h"
#include "scene/camera.h"
#include "scene/light.h"
#include "scene/material.h"
#include "scene/mesh.h"

namespace raykiln {

/// What one model file holds, in the file's own space.
struct Model {
  std::vector<Object> objects;
  std::vector<Material> materials;
  std::vector<Camera> cameras;
  std::vector<Light> lights;
  std::shared_ptr<const Animation> animation;  ///< Null if it has no clips.
  std::vector<std::string> variants;           ///< The material variants that the file offers.
  std::vector<std::string> members;            ///< The models of the archive that it came from.
  std::vector<std::string> warnings;
  std::vector<Path> files;       ///< Every file that was read.
  std::vector<Path> references;  ///< The files that it refers to, also those that were not read.
};

}  // namespace raykiln
