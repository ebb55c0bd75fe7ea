#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "scene/model.h"

// Textures that are split into a file for each unit square of UV space.
namespace raykiln {

/// Whether a file's name holds a token such as <UDIM> in place of a tile's number.
bool has_udim_token(std::string_view reference);

/// For "skin.1001.png", "skin.<UDIM>.png". Several exporters name a set of tiles by its first.
std::optional<std::string> udim_pattern_of_first_tile(std::string_view reference);

/// The name with its tokens filled in.
std::string udim_file_name(std::string_view pattern, int udim);

/// For each of `images`, the UDIM numbers of the tiles that the model's faces lie in.
std::map<const TextureImage*, std::set<int>> covered_udim_tiles(const Model& model,
                                                                const std::set<const TextureImage*>& images);

}  // namespace raykiln
