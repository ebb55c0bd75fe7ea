#pragma once

#include "scene/scene.h"

namespace raykiln::bench {

/// Writes the scene for other renderers: world-space PLY files, PNG textures and `scene.json`.
void export_scene(const Scene& scene, const Path& folder);

}  // namespace raykiln::bench
