#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/filesystem.h"

namespace raykiln::platform {

/// In UTF-8. It is empty if it is not set.
std::string environment_variable(const char* name);

/// These three are empty if the environment names none.
Path home_folder();
Path user_config_folder();
Path user_cache_folder();
/// The variable that names the folder for temporary files.
const char* temporary_folder_variable();
/// Where the viewer's font is, for a program in `prefix`/bin.
Path font_folder(const Path& prefix);
/// The roots of the drives, where files have more than one root.
std::vector<Path> drives();
/// The letters that a file's name cannot hold.
std::string_view reserved_name_letters();

std::string host_name();
int process_id();
uint64_t physical_memory_bytes();

/// Lowers the priority of the threads that this one starts from now on, where they inherit it.
void lower_priority_of_new_threads();
/// Gives freed memory back to the system.
void trim_heaps();

/// While the result lives, the C library takes this thread's text as UTF-8. On Windows it cannot, so
/// libarchive is built there to assume that.
std::shared_ptr<void> use_utf8_locale();

/// The word as this system's shell must be given it. There is none if a shell could take some of it for a
/// command.
std::optional<std::string> quote_for_shell(const std::string& word);

}  // namespace raykiln::platform
