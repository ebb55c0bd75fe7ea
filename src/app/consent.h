#pragma once

#include "core/files.h"

namespace raykiln {

/// Asks on the terminal whether this scene file's code may run. With nobody there to ask, the answer is no.
bool ask_for_consent(const Path& scene_file);

}  // namespace raykiln
