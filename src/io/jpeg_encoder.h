#pragma once

#include <string>

#include "core/vectors.h"

namespace raykiln {

/// `rgb` has three bytes a pixel. The comment, if there is one, stands ahead of the pixels.
std::string encode_jpeg_file(std::string rgb, ivec2 size, std::string_view comment);

}  // namespace raykiln
