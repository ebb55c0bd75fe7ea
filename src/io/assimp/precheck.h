#pragma once

#include "core/files.h"

namespace raykiln {

/// The bytes to give Assimp. Throws on damage that Assimp would pass over, or not survive.
std::string prepare_for_assimp(const Path& path, std::string bytes);

}  // namespace raykiln
