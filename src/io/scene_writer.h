#pragma once

#include "scene/description.h"

namespace raykiln {

/// The text of a scene file that reads back as `description` from `folder`. It has no comments.
std::string format_scene_file(const SceneDescription& description, const Path& folder);

}  // namespace raykiln
