#pragma once

#include "app/options.h"
#include "scene/scene.h"

namespace raykiln {

/// Throws now what saving the pictures or the statistics would throw after the render.
void check_outputs(const Options& options, const SceneDescription& description, ivec2 size);

/// Writes each output, even if another fails. An incomplete picture is marked, and goes to NAME.partial.EXT
/// where it would replace a complete one. Returns the names written.
std::vector<Path> save_outputs(const std::vector<Path>& outputs, const FloatImage& picture,
                               const FilmSettings& film, bool is_complete);

}  // namespace raykiln
