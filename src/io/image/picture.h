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

inline constexpr const char* first_image_warning = "of its frames, faces or layers, only the first is read";

/// Colour spaces apply to colours alone. Programs tag normal and roughness maps with them too.
enum class PictureUse { color, data };

}  // namespace raykiln
