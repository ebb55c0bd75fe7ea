#pragma once

#include "document/trust.h"
#include "scene/scene.h"

namespace raykiln {

/// The scene that `raykiln render INPUT... --set KEY=VALUE...` would render.
Scene load_scene(const std::vector<Path>& inputs, const std::vector<std::string>& sets = {},
                 const Trust& trust = {});

}  // namespace raykiln
