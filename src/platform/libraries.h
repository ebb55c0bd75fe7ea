#pragma once

#include <string>

#include "platform/filesystem.h"

namespace raykiln::platform {

/// A shared library, which stays loaded, or null. A bare name is never looked for in the working folder.
void* open_library(const Path& file);
/// Why this thread's last `open_library` failed.
std::string library_failure();
/// Null unless the process has loaded it already.
void* find_loaded_library(const char* name);
void* find_symbol(void* library, const char* name);

/// The program or shared library that holds this code.
Path binary_holding(void* code);

}  // namespace raykiln::platform
