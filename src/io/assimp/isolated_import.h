#pragma once

#include <string>
#include <string_view>

struct aiScene;

namespace raykiln {

/// Fills an empty scene from a file's bytes. Assimp does not survive every damaged file, so it runs in a
/// child process with bounded time and memory, and its crash is an Error here.
void import_in_isolation(std::string_view bytes, const std::string& extension, aiScene& scene);

}  // namespace raykiln
