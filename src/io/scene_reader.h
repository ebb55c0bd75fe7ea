#pragma once

#include "io/toml_tree.h"

namespace raykiln {

/// Checks a tree of keys against the table of settings, and adds it to the description. Paths in it are
/// relative to `folder`. A tree from an option replaces what its keys cannot stand beside.
void merge_scene_tree(const TomlNode& root, const Path& folder, SceneDescription& description);

}  // namespace raykiln
