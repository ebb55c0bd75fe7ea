#pragma once

#include "document/scene_files.h"

namespace raykiln {

// Pictures that a scene file gives to its materials and decals. No side is left above `max_side`.

TextureImage read_texture(const Path& file, TextureUse use, bool is_inverted, int max_side);
TextureImage make_texture(AnyImage image, TextureUse use, bool is_inverted, int max_side);

/// From a folder or an archive. Throws if no file's name says what it holds.
MapSet read_map_set(const Path& place, int max_side);

}  // namespace raykiln
