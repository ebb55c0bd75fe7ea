#include "core/resources.h"

#include "platform/libraries.h"
#include "platform/system.h"

namespace raykiln {

struct EmbeddedFile {
  const char* name;
  const char* begin;
  const char* end;
};

// Written by cmake/embed.cmake, and closed by an entry of nulls.
extern "C" const EmbeddedFile raykiln_embedded_files[];

namespace {

/// This code lies in PREFIX/bin or PREFIX/lib once installed, and in CHECKOUT/build before.
Path own_prefix() {
  return weakly_canonical(platform::binary_holding(reinterpret_cast<void*>(&own_prefix)))
      .parent_path()
      .parent_path();
}

}  // namespace

std::optional<Path> resource_override_folder() {
  const Path folder = platform::environment_variable("RAYKILN_SOURCE_DIR");
  return folder.empty() ? std::nullopt : std::optional(folder);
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
  const Path prefix = own_prefix();
  const Path installed = prefix / "share/raykiln";
  return is_directory(installed) ? installed : prefix;
}

Path font_folder() { return platform::font_folder(own_prefix()); }

Path config_folder() {
  const Path folder = platform::user_config_folder();
  return (folder.empty() ? ".config" : folder) / "raykiln";
}

}  // namespace raykiln
