#pragma once

#include <optional>
#include <string>

#include "scene/texture_image.h"

namespace raykiln {

/// A decoded file.
struct Picture {
  AnyImage image;
  /// The channels in which this format holds X and Y, if it is a normal map that leaves out Z.
  std::optional<ivec2> normal_channels;
  /// What it holds that changes its look and is not read. Each follows the file's name in a warning.
  std::vector<std::string> warnings;
};

/// Colour spaces apply to colours alone. Programs tag normal and roughness maps with them too.
enum class PictureUse { color, data };

}  // namespace raykiln
