#pragma once

#include <string>
#include <string_view>

namespace raykiln {

/// The bytes to give Assimp. Throws if the file is cut off, which Assimp would pass over or not survive.
std::string prepare_for_assimp(std::string bytes, std::string_view extension);

}  // namespace raykiln
