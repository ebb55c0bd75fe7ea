#include "core/resources.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>

namespace raykiln {

struct EmbeddedFile {
  const char* name;
  const char* begin;
  const char* end;
};

// Written by cmake/embed.cmake, and closed by an entry of nulls.
extern "C" const EmbeddedFile raykiln_embedded_files[];

namespace {

/// The program, or the shared library, that holds this code.
Path own_binary() {
  Dl_info symbol{};
  link_map* module = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary), &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  return module && *module->l_name ? weakly_canonical(Path(module->l_name))
                                   : std::filesystem::read_symlink("/proc/self/exe");
}

}  // namespace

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
  // It lies in PREFIX/bin or PREFIX/lib once installed, and in CHECKOUT/build before.
  const Path prefix = own_binary().parent_path().parent_path();
  const Path installed = prefix / "share/raykiln";
  return is_directory(installed) ? installed : prefix;
}

Path config_folder() {
  const char *config = std::getenv("XDG_CONFIG_HOME"), *home = std::getenv("HOME");
  return (config && *config ? Path(config) : Path(home ? home : ".") / ".config") / "raykiln";
}

}  // namespace raykiln
