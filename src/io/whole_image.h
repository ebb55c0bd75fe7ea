#pragma once

#include "core/files.h"
#include "core/vectors.h"

namespace raykiln {

/// Whether the file is an undamaged image of this size, in the format that `write_image` gives its name.
bool is_whole_image_file(const Path& file, ivec2 size);

}  // namespace raykiln
