#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace raykiln {

using Path = std::filesystem::path;

/// The whole file. Throws an Error that names the file and the cause.
std::string read_file(const Path& path);

/// Writes under a temporary name, syncs and renames, so `path` is always whole: old or new.
void write_file_atomically(const Path& path, std::string_view bytes);

/// Throws the Error that writing `path` would, so that long work need not start.
void check_writable(const Path& path);

/// ".glb" for "Model.GLB".
std::string lowercase_extension(const Path& path);

}  // namespace raykiln
