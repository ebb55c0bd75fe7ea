#pragma once

#include "app/options.h"

namespace raykiln {

/// Takes the words after the program's name. Returns nothing once it has printed the help or the version,
/// and throws a UsageError for a mistake.
std::optional<Options> parse_command_line(Words words);

}  // namespace raykiln
