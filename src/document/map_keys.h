#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/files.h"
#include "scene/material.h"
#include "scene/value.h"

namespace raykiln {

/// What is made of a picture's pixels.
enum class TextureUse {
  color,
  data,
  single,  ///< Alpha if it has any, and otherwise grey, in all four channels.
  normal,
  bump,  ///< Heights, which become normals.
  decal,
};

/// A key of a material that takes a picture.
struct MapKey {
  std::string_view key;
  MapSlot slot;
  TextureUse use;
  std::string_view factor;  ///< The key whose value it multiplies, if any.
};

/// Of two with the same slot, the later counts.
std::span<const MapKey> map_keys_of_material();
const MapKey* find_map_key(std::string_view key);
/// The key for a downloaded set of maps. It takes the keys of a single one.
inline constexpr const char* map_set_key = "maps";
/// Those of single maps, and that one.
Words map_key_names();

/// What a file of a set holds.
struct MapFile {
  Path file;
  std::string_view key;
  bool is_inverted = false;
};

/// By the last word of its name that says so, as in `oak_nor_gl_2k.jpg`. A packed picture has several uses,
/// and one that is no map none.
std::vector<MapFile> uses_of_map_file(const Path& file);
/// The best of these files for each key.
std::vector<MapFile> match_map_files(std::vector<Path> files);
/// The same, among those in the folder or its subfolders.
std::vector<MapFile> map_files_in(const Path& folder);
bool is_picture_file(const Path& file);

}  // namespace raykiln
