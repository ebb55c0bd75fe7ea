#pragma once

#include "core/files.h"
#include "scene/value.h"

namespace raykiln::docs {

/// What a Bash script prints, run in `folder` with the built raykiln first on its PATH. Throws if it fails.
std::string run_bash(const Path& folder, const std::string& script);

/// The simple commands of a script, without comments and redirections. Throws if Bash finds it malformed.
Words split_commands(const std::string& script);

/// The words that Bash makes of a command in `folder`, without running it. `parallel` gives several commands.
std::vector<Words> expand_command(const Path& folder, const std::string& command);

}  // namespace raykiln::docs
