#pragma once

#include "document/description.h"

namespace raykiln {

/// One key that the command line sets.
struct Override {
  std::string key;    ///< Dotted, as in "model.teapot.scale".
  std::string value;  ///< TOML, but text needs no quotes and a list no brackets.
  std::string place;  ///< For messages: the option as it was typed.
};

/// From the KEY=VALUE of `--set`. Throws a UsageError if it has no key.
Override parse_override(std::string_view assignment);

/// Throws a UsageError for an unknown key or a wrong value.
void apply_override(const Override& change, SceneDescription& description);

/// `file` is for messages, and for the paths in the text.
SceneDescription parse_scene_file(std::string_view text, const Path& file);

bool is_scene_file(const Path& path);

/// Adds a model, or sets the kernel or the environment map, by the file's extension.
void add_input(const Path& file, SceneDescription& description);

/// What a command line asks for: at most one scene file, then the other inputs, then the overrides.
SceneDescription describe_scene(const std::vector<Path>& inputs, const std::vector<Override>& overrides = {});

}  // namespace raykiln
