#pragma once

#include "document/description.h"

namespace raykiln {

/// The text of a scene file that reads back as `description` from `folder`. It has no comments.
std::string format_scene_file(const SceneDescription& description, const Path& folder);

/// The same text. It refuses a name in another encoding, with which the file would not open again.
std::string format_for_saving(const SceneDescription& description, const Path& folder);

}  // namespace raykiln
