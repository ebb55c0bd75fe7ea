#pragma once

#include <cstdint>
#include <string_view>

#include "scene/image.h"

namespace raykiln {

/// Throws unless a picture may have this size.
void check_image_size(int64_t width, int64_t height, std::string_view name);

/// Throws if the file ends before its picture does. Some decoders would fill in the rest in silence.
void check_image_is_whole(std::string_view bytes, std::string_view name);

FloatImage decode_exr(std::string_view bytes, std::string_view name);
FloatImage decode_radiance(std::string_view bytes, std::string_view name);

}  // namespace raykiln
