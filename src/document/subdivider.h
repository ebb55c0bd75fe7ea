#pragma once

#include "document/description.h"
#include "document/scene_files.h"
#include "scene/subdivision/surface.h"

namespace raykiln {

struct Assembly;

/// Swaps the meshes of the models that ask for it for subdivided ones, and remembers the last scene's.
class Subdivider {
 public:
  /// Levels that would not fit in memory are refused before any work is done.
  void apply(const SceneDescription& description, SceneFiles& files, Assembly& assembly);

 private:
  struct Entry {
    std::shared_ptr<const Mesh> source;
    SubdivisionSettings settings;
    std::shared_ptr<const Mesh> result;
  };

  std::vector<Entry> entries_;
};

}  // namespace raykiln
