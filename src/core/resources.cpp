#include "core/resources.h"

#include <cstdlib>

namespace raykiln {

struct EmbeddedFile {
  const char* name;
  const char* begin;
  const char* end;
};

// Written by cmake/embed.cmake, and closed by an entry of nulls.
extern "C" const EmbeddedFile raykiln_embedded_files[];

std::optional<Path> resource_override_folder() {
  const char* folder = std::getenv("RAYKILN_SOURCE_DIR");
  return folder && *folder ? std::optional<Path>(folder) : std::nullopt;
}

std::optional<std::string> find_resource(std::string_view name) {
  if (const auto folder = resource_override_folder()) {
    const Path path = *folder / name;
    return is_regular_file(path) ? std::optional(read_file(path)) : std::nullopt;
  }
  for (const EmbeddedFile* file = raykiln_embedded_files; file->name; ++file)
    if (name == file->name) return std::string(file->begin, file->end);
  return std::nullopt;
}

Path data_folder() {
  if (const auto folder = resource_override_folder()) return *folder;
  // The program lies in PREFIX/bin once installed, and in CHECKOUT/build before.
  const Path prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const Path installed = prefix / "share/raykiln";
  return is_directory(installed) ? installed : prefix;
}

Path config_folder() {
  const char *config = std::getenv("XDG_CONFIG_HOME"), *home = std::getenv("HOME");
  return (config && *config ? Path(config) : Path(home ? home : ".") / ".config") / "raykiln";
}

}  // namespace raykiln
