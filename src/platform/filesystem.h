#pragma once

// Paths are UTF-8 with forward slashes on every system. Write `fs::` for `std::filesystem::`.
#ifdef _WIN32
#include "platform/windows/filesystem.h"
#else
#include <filesystem>

namespace raykiln {
namespace fs = std::filesystem;
}
#endif

namespace raykiln {

using Path = fs::path;

}  // namespace raykiln
